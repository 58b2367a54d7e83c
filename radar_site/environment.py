"""Deployment facts: the home folder, and `RADAR_*` settings from the environment or the home's `.env`."""

import contextlib
import io
import os
import secrets
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from dotenv import dotenv_values
from platformdirs import user_data_path

from radar_site.core.text import decode

T = TypeVar("T")

BOOLEANS = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(("0", "false", "no", "off"), False)


def home() -> Path:
    return Path(os.environ.get("RADAR_HOME") or user_data_path("radar", appauthor=False)).expanduser().absolute()


def origin(url: str) -> str:
    parts = urlsplit(url.rstrip("/"))
    if url and (parts.scheme not in ("http", "https") or not parts.hostname or parts.path or parts.query):
        raise ValueError(url)
    return parts.geturl()


class Environment:
    """Values from `.env` stay out of `os.environ`, so that no child process inherits a secret by accident."""

    def __init__(self, folder: Path) -> None:
        path = folder / ".env"
        saved = io.StringIO(decode(path.read_bytes()) if path.exists() else "", newline=None)
        self.values = {**dotenv_values(stream=saved, interpolate=False), **os.environ}

    def text(self, name: str, default: str = "") -> str:
        return (self.values.get(f"RADAR_{name}") or "").strip() or default

    def parsed(self, name: str, default: str, parse: Callable[[str], T], expected: str) -> T:
        try:
            return parse(self.text(name, default))
        except (ValueError, ArithmeticError, KeyError):
            # The value is left out: it may hold a password.
            raise ImproperlyConfigured(f"RADAR_{name} must be {expected}.") from None

    def flag(self, name: str, default: bool) -> bool:
        return self.parsed(name, str(default), lambda text: BOOLEANS[text.lower()], "1 or 0")

    def amount(self, name: str, default: str, kind: Callable[[str], T]) -> T:
        def parse(text: str) -> T:
            if not 0 <= float(text) < 1e6:
                raise ValueError(text)
            return kind(text)

        return self.parsed(name, default, parse, f"a number of 0 or more, such as {default}")


def stored_secret_key(folder: Path) -> str:
    path = folder / "secret_key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, contextlib.suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            # Of two first starts only one link succeeds, and neither sees half a key.
            os.link(draft.name, path)
    return path.read_text().strip()
