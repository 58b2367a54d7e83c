"""Absolute links to Radar's own pages, for text that leaves it."""

from django.conf import settings

DEFAULT_ADDRESS = "http://127.0.0.1:8000"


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
