"""Django settings. docs/settings.md describes each `RADAR_*` variable."""

import os
from decimal import Decimal
from pathlib import Path
from urllib.parse import urlsplit

from radar_site.environment import ENCODED, Environment, home, origin, postgresql, stored_secret_key

RADAR_HOME = home()
env = Environment(RADAR_HOME)

RADAR_ALLOWED_NETWORKS = env.text("ALLOWED_NETWORKS", "public")
RADAR_STARTER_SOURCES = env.flag("STARTER_SOURCES", True)
RADAR_MAX_AGE_DAYS = env.amount("MAX_AGE_DAYS", "7", int)
RADAR_EMBEDDINGS = env.flag("EMBEDDINGS", True)
RADAR_SANDBOX = env.text("SANDBOX", "auto")
RADAR_SANDBOX_IMAGE = env.text("SANDBOX_IMAGE")
RADAR_DEMO = env.flag("DEMO", False)

RADAR_ANTHROPIC_API_KEY = env.text("ANTHROPIC_API_KEY")
RADAR_ANTHROPIC_BASE_URL = env.text("ANTHROPIC_BASE_URL", "https://api.anthropic.com")
RADAR_DAILY_BUDGET_USD = env.amount("DAILY_BUDGET_USD", "0.50", Decimal)
RADAR_MONTHLY_BUDGET_USD = env.amount("MONTHLY_BUDGET_USD", "10", Decimal)

RADAR_GITHUB_TOKEN = env.text("GITHUB_TOKEN")
RADAR_GITHUB_API_URL = env.text("GITHUB_API_URL", "https://api.github.com").rstrip("/")
RADAR_GITHUB_URL = env.text("GITHUB_URL", "https://github.com").rstrip("/")
RADAR_GITHUB_RAW_URL = env.text("GITHUB_RAW_URL", "https://raw.githubusercontent.com").rstrip("/")
RADAR_HN_API_URL = env.text("HN_API_URL", "https://hn.algolia.com").rstrip("/")
RADAR_HUGGINGFACE_URL = env.text("HUGGINGFACE_URL", "https://huggingface.co").rstrip("/")
RADAR_ARXIV_API_URL = env.text("ARXIV_API_URL", "https://export.arxiv.org").rstrip("/")
RADAR_MCP_REGISTRY_URL = env.text("MCP_REGISTRY_URL", "https://registry.modelcontextprotocol.io").rstrip("/")
RADAR_GOOGLE_NEWS_URL = env.text("GOOGLE_NEWS_URL", "https://news.google.com").rstrip("/")
RADAR_YOUTUBE_URL = env.text("YOUTUBE_URL", "https://www.youtube.com").rstrip("/")
RADAR_BLUESKY_URL = env.text("BLUESKY_URL", "https://bsky.app").rstrip("/")
RADAR_REDDIT_URL = env.text("REDDIT_URL", "https://www.reddit.com").rstrip("/")
RADAR_OSV_API_URL = env.text("OSV_API_URL", "https://api.osv.dev").rstrip("/")
# Empty means the address that pip or npm is set up for.
RADAR_PYPI_URL = env.text("PYPI_URL").rstrip("/")
RADAR_NPM_URL = env.text("NPM_URL").rstrip("/")

RADAR_BRIDGE_URL = env.url("BRIDGE_URL")
RADAR_IMAP_URL = env.url("IMAP_URL")
RADAR_SMTP_URL = env.url("SMTP_URL")
RADAR_SLACK_WEBHOOK_URL = env.url("SLACK_WEBHOOK_URL")
RADAR_WEBHOOK_URL = env.url("WEBHOOK_URL")
RADAR_MEMORY_MCP = env.text("MEMORY_MCP")
RADAR_SITE_REPO_TOKEN = env.text("SITE_REPO_TOKEN")
RADAR_PING_URL = env.url("PING_URL")
RADAR_DATABASE_URL = env.text("DATABASE_URL")
RADAR_PUBLIC_URL = env.parsed("PUBLIC_URL", "", origin, "an address with no path, such as https://radar.example.org")

SECRET_KEY = env.text("SECRET_KEY") or stored_secret_key(RADAR_HOME)
env.refuse_unknown_names()

DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [urlsplit(RADAR_PUBLIC_URL).hostname])]
ALLOWED_HOSTS += os.environ.get("RADAR_SERVED_AS", "").split()  # Set by `radar serve --host`.
CSRF_TRUSTED_ORIGINS = [RADAR_PUBLIC_URL] if RADAR_PUBLIC_URL else []

if RADAR_PUBLIC_URL.startswith("https:"):
    # Radar speaks plain HTTP, so an https address means that a proxy stands in front.
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = urlsplit(RADAR_PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 180 * 24 * 3600
    # HSTS for subdomains and preloading would bind the owner's other sites, which is not Radar's to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

# Cookies ignore ports, so Django's default names would clash with other apps on localhost.
SESSION_COOKIE_NAME = "radar_demo_session" if RADAR_DEMO else "radar_session"

INSTALLED_APPS = [
    "radar_site.console",
    "digests",
    "stories",
    "sandbox",
    "sources",
    "radar_site.core",
    # Admin modules are found by the URLconf, so that commands start without them.
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "django_q",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "radar_site.core.middleware.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "radar_site.console.accounts.unsent.LoginRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "radar_site.core.middleware.editor_time_zone",
]

ROOT_URLCONF = "radar_site.urls"
LOGIN_URL = "console:login"
LOGIN_REDIRECT_URL = "/console/"
LOGOUT_REDIRECT_URL = LOGIN_URL
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

# A checkout's own folders come first: an editable install leaves a stale copy in the package.
PACKAGE = Path(__file__).resolve().parent
ASSETS = PACKAGE.parent if (PACKAGE.parent / "manage.py").exists() else PACKAGE

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

if RADAR_DATABASE_URL:
    DATABASES = {"default": env.parsed("DATABASE_URL", "", postgresql, f"a postgres:// URL{ENCODED}")}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": str(RADAR_HOME / "radar.sqlite3"),
            # With SQLite's defaults, a transaction that reads and then writes fails with "database is locked".
            "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 20, "init_command": "PRAGMA journal_mode=WAL;"},
        }
    }
DATABASES["default"].update({"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True})

Q_CLUSTER = {
    "name": "radar",
    "orm": "default",
    "workers": 2,
    "queue_limit": 1,
    "timeout": 3600,
    # The retry clock starts at prefetch, so it must outlast three tasks.
    "retry": 3 * 3600 + 60,
    "max_attempts": 1,
    "ack_failures": True,
    "catch_up": False,
    "poll": 1,
    "guard_cycle": 1,
    # A worker that has loaded the embedding model or Claude's SDK is replaced, to give the memory back.
    "max_rss": 130_000,
    # Radar keeps its own record of each job.
    "save_limit": -1,
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"redacted": {"()": "radar_site.core.redaction.RedactingFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "redacted"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "radar": {"level": "INFO"},
        "django": {"handlers": [], "level": "ERROR"},
        # Its advice is to edit ALLOWED_HOSTS. The page names the setting that a user has.
        "django.security.DisallowedHost": {"level": "CRITICAL"},
    },
}

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False
