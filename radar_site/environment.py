"""Deployment facts: the home folder, and `RADAR_*` settings from the environment or the home's `.env`."""

import contextlib
import difflib
import io
import os
import secrets
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from dotenv import dotenv_values
from platformdirs import user_data_path

from radar_site.core.text import decode

T = TypeVar("T")

BOOLEANS = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(("0", "false", "no", "off"), False)
ENCODED = ", with any of @ : / # ? [ ] in its user name or password percent-encoded, as %40 for @"


def home_path() -> Path:
    return Path(os.environ.get("RADAR_HOME") or user_data_path("radar", appauthor=False)).expanduser().absolute()


def home() -> Path:
    path = home_path()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"RADAR_HOME must be a folder. {path}: {error.strerror}.") from None
    return path


def postgresql(url: str) -> dj_database_url.DBConfig:
    if urlsplit(url).scheme not in ("postgres", "postgresql"):
        raise ValueError(url)
    return dj_database_url.parse(url)


def origin(url: str) -> str:
    parts = urlsplit(url.rstrip("/"))
    is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0  # A bad port raises.
    if url and (not is_web or parts.path or parts.query or parts.fragment):
        raise ValueError(url)
    return parts.geturl()


class Environment:
    """Values from `.env` stay out of `os.environ`, so that no child process inherits a secret by accident."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / ".env"
        text = io.StringIO(decode(self.path.read_bytes()) if self.path.exists() else "", newline=None)
        self.saved = dotenv_values(stream=text, interpolate=False)
        self.values = {**self.saved, **os.environ}
        self.known: set[str] = set()

    def refuse_unknown_names(self) -> None:
        """Call it after the last read. A mistyped budget would otherwise leave the default in force."""
        for name in self.saved.keys() - self.known:
            # A line with no "=" is read as a name, and may be a pasted key.
            if name.upper().startswith("RADAR") and self.saved[name] is not None:
                (nearest,) = difflib.get_close_matches(name.upper(), self.known, n=1, cutoff=0)
                raise ImproperlyConfigured(f"{name} in {self.path} is not a setting. The nearest is {nearest}.")

    def text(self, name: str, default: str = "") -> str:
        self.known.add(f"RADAR_{name}")
        return (self.values.get(f"RADAR_{name}") or "").strip() or default

    def parsed(self, name: str, default: str, parse: Callable[[str], T], expected: str) -> T:
        try:
            return parse(self.text(name, default))
        except (ValueError, ArithmeticError, KeyError):
            # The value is left out: it may hold a password.
            raise ImproperlyConfigured(f"RADAR_{name} must be {expected}.") from None

    def url(self, name: str) -> str:
        """One that may hold a password."""
        self.parsed(name, "", lambda text: urlsplit(text).port, f"a URL{ENCODED}")
        return self.text(name)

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
    if key := path.read_text().strip():
        return key
    raise ImproperlyConfigured(f"{path} is empty. Delete it, and Radar makes a new key.")
