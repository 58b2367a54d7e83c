import json
import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from django.utils.datastructures import CaseInsensitiveMapping

from radar_site.core.fetch.errors import FetchError

LONGEST_WAIT = 24 * 3600  # A mistaken header must not silence a host for good.


def as_text(body: bytes, content_type: str | None) -> str:
    """Decoded as a browser would."""
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(content_type, body)[1]


@dataclass
class Reply:
    url: str  # After redirects.
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes = field(default=b"", repr=False)
    moved_to: str | None = None  # Where permanent redirects led, before any temporary one.

    def __post_init__(self) -> None:
        self.headers = CaseInsensitiveMapping(self.headers)

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def text(self) -> str:
        return as_text(self.body, self.headers.get("Content-Type"))

    def json(self) -> Any:
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError) as error:
            raise FetchError("The reply is not the JSON that was expected.") from error


def _seconds_asked(headers: Mapping[str, str]) -> float | None:
    asked = headers.get("Retry-After", "")
    with suppress(ValueError):
        return float(asked)
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(asked):
            return mktime_tz(date) - time.time()
    if headers.get("X-RateLimit-Remaining") == "0":  # GitHub
        with suppress(ValueError):
            return float(headers.get("X-RateLimit-Reset", "")) - time.time()
    if match := re.search(r"\br=0;\s*t=(\d+)", headers.get("RateLimit", "")):  # Hugging Face
        return float(match[1])
    return None


def retry_after(reply: Reply) -> float | None:
    """The seconds that the service asks to be left alone for, if it says."""
    seconds = _seconds_asked(reply.headers)
    return None if seconds is None or math.isnan(seconds) else min(max(seconds, 0), LONGEST_WAIT)
