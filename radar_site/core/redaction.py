"""Keep secrets out of logs, events and error messages."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote, urlsplit

from django.conf import settings

TOKENS = ("SECRET_KEY", "RADAR_ANTHROPIC_API_KEY", "RADAR_GITHUB_TOKEN", "RADAR_SITE_REPO_TOKEN")
SECRET_URLS = (
    "RADAR_BRIDGE_URL",
    "RADAR_DATABASE_URL",
    "RADAR_IMAP_URL",
    "RADAR_MEMORY_MCP",
    "RADAR_PING_URL",
    "RADAR_SLACK_WEBHOOK_URL",
    "RADAR_SMTP_URL",
    "RADAR_WEBHOOK_URL",
)
# Anything shorter would also blank out ordinary words.
SHORTEST_SECRET = 6


def _secrets() -> Iterator[str]:
    yield from (getattr(settings, name) for name in TOKENS)
    for url in filter(None, (getattr(settings, name) for name in SECRET_URLS)):
        yield url
        with suppress(ValueError):  # The memory server may be a command.
            parts = urlsplit(url)
            yield from (parts.query, parts.password or "", unquote(parts.password or ""))
            if parts.scheme.startswith("http"):
                yield parts.path


def redact(text: str) -> str:
    for secret in _secrets():
        if len(secret) >= SHORTEST_SECRET:
            text = text.replace(secret, "[secret]")
    return text


class RedactingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record))
