"""Absolute links to Radar's own pages, and how other sites' links are shown."""

from urllib.parse import urlsplit

from django.conf import settings

DEFAULT_ADDRESS = "http://127.0.0.1:8000"
EDITORS_PATHS = ("/console/", "/admin/")


def remember_address(url: str) -> None:
    """Keep where `radar serve` listens, so that a brief written by another process links there."""
    (settings.RADAR_HOME / "address").write_text(url)


def absolute(path: str) -> str:
    if settings.RADAR_PUBLIC_URL:
        return settings.RADAR_PUBLIC_URL + path
    remembered = settings.RADAR_HOME / "address"
    return (remembered.read_text() if remembered.exists() else DEFAULT_ADDRESS) + path


def console_story(story_id: int) -> str:
    return absolute(f"/console/?story={story_id}")


def if_web(url: str) -> str:
    """The address if a link may safely lead there, and nothing otherwise."""
    return url if url.lower().startswith(("http://", "https://")) else ""


def site_name(url: str) -> str:
    """Its host, without "www."."""
    try:
        return (urlsplit(url).hostname or "").removeprefix("www.")
    except ValueError:
        return ""
