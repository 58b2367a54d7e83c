"""JSON Feed, versions 1 and 1.1."""

import json
import re
from html import escape
from typing import Any

from radar_site.core.errors import RadarError
from radar_site.core.text import decode
from sources.feeds.raw import RawEntry, RawFeed, check_count, check_parts
from sources.values import Unreadable


def is_json(data: bytes) -> bool:
    return bool(re.match(rb"[\s\0\xef\xbb\xbf\xfe\xff]*\{", data))


def _text(fields: dict[str, Any], name: str) -> str:
    value = fields.get(name)
    return str(value) if type(value) in (str, int, float) else ""


def _attachment(item: dict[str, Any]) -> str:
    match item:
        case {"attachments": [{"url": str(url)}, *_]}:
            return url
    return ""


def _entry(item: dict[str, Any]) -> RawEntry:
    return RawEntry(
        title=_text(item, "title"),
        title_is_text=True,
        links=[link for name in ("url", "external_url") if (link := _text(item, name))],
        spare_link=_attachment(item),
        guid=_text(item, "id"),
        summary=escape(_text(item, "summary")),
        content=_text(item, "content_html") or escape(_text(item, "content_text")),
        dates=[_text(item, "date_published"), _text(item, "date_modified")],
    )


def read(data: bytes) -> RawFeed:
    check_parts(data, b"{[,")
    try:
        feed = json.loads(decode(data), strict=False)
    except (ValueError, RecursionError, RadarError) as error:
        raise Unreadable("The reply is broken JSON.") from error
    items = feed.get("items") or []  # Go writes an empty list as null.
    if "items" not in feed or not isinstance(items, list) or not ("title" in feed or "version" in feed):
        raise Unreadable("The reply is JSON, but not a JSON Feed.")
    check_count(len(items))
    entries = [_entry(item) for item in items if isinstance(item, dict)]
    return RawFeed(_text(feed, "title"), _text(feed, "home_page_url"), entries)
