ARG BASE=python:3.13-slim
FROM ${BASE}

WORKDIR /src
COPY requirements.txt .
RUN python3 -m venv /opt/radar && /opt/radar/bin/pip install --no-cache-dir --constraint requirements.txt uv
COPY . .
RUN /opt/radar/bin/uv pip install --no-cache --python /opt/radar --compile-bytecode --constraints requirements.txt . \
    && useradd --create-home radar \
    && install -d -o radar /data /home/radar/.cache

USER radar
WORKDIR /data
ENV PATH=/opt/radar/bin:$PATH RADAR_HOME=/data RADAR_SANDBOX=off
VOLUME /data /home/radar/.cache
EXPOSE 8000
ENTRYPOINT ["radar"]
CMD ["serve", "--host", "0.0.0.0"]
