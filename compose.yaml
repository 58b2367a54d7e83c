# Needs a `.env` file beside it with POSTGRES_PASSWORD and RADAR_SECRET_KEY. See docs/deployment.md.
x-radar: &radar
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  env_file: .env
  environment:
    RADAR_DATABASE_URL: postgres://radar:${POSTGRES_PASSWORD:?set it in .env}@database/radar
    RADAR_SECRET_KEY: ${RADAR_SECRET_KEY:?set it in .env}
  volumes: ["home:/data", "models:/home/radar/.cache"]
  depends_on:
    database: {condition: service_healthy}

services:
  radar:
    <<: *radar
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 1m

  # More workers: docker compose --profile workers up --scale worker=3
  worker:
    <<: *radar
    command: [worker]
    profiles: [workers]

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: radar
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --username, radar]
      interval: 5s

volumes:
  home:
  models:
  database:
