"""Email newsletters in an IMAP folder, each split into the items that it links to."""

import json
import time
from dataclasses import asdict
from datetime import timedelta
from typing import Any
from urllib.parse import SplitResult, quote, unquote

from django.conf import settings
from django.utils import timezone

from radar_site.core.errors import RadarError
from radar_site.core.fetch import Reply
from radar_site.core.text import one_line
from sources.kinds import paging
from sources.kinds.replies import moment
from sources.models import Source
from sources.values import Item, Kind, Page, Request, Skipped

MOST_MESSAGES = 50
POLL_SECONDS = 60
PREVIEW_SECONDS = 10
# For how long a message is read again while some of its links can't be resolved.
PATIENCE = timedelta(days=1)


def clean(target: str) -> str:
    if "://" in target:
        raise RadarError("Give only the folder's name here. The server and login go in RADAR_IMAP_URL.")
    return one_line(target) or "INBOX"


def recognise(url: SplitResult) -> str | None:
    return unquote(url.path) if url.scheme == "imap" and not url.netloc else None


def request(source: Source) -> Request:
    if not settings.RADAR_IMAP_URL:
        raise Skipped(
            f"No mailbox is set. Fill in RADAR_IMAP_URL in the file {settings.RADAR_HOME / '.env'}, and restart Radar."
        )
    return Request(f"imap:{quote(source.target)}")


def transport(source: Source, request: Request) -> Reply:
    """The new messages' items as JSON. Personal links are resolved here, so that none travels any further."""
    from sources.kinds.imap import mailbox, newsletter, tracking  # Few homes read mail.

    previewing = source.pk is None
    deadline = time.monotonic() + (PREVIEW_SECONDS if previewing else POLL_SECONDS)
    items: list[Item] = []
    with mailbox.opened(source.target) as folder:
        # When UIDVALIDITY changes, the numbers that were stored mean nothing.
        cursor = source.cursor if source.cursor.get("validity") == folder.validity else {}
        last, again = cursor.get("uid", 0), set(cursor.get("again", []))
        uids = folder.arrived(after=last, since=paging.oldest_wanted())
        for uid in uids[::-1][:3] if previewing else [*uids[:MOST_MESSAGES], *sorted(again)]:
            if time.monotonic() > deadline:
                break
            letter = newsletter.split(folder.message(uid))
            found, complete = tracking.resolve(letter, deadline if previewing else deadline + POLL_SECONDS)
            items += found
            last = max(last, uid)
            recent = letter.sent is not None and abs(timezone.now() - letter.sent) < PATIENCE
            again = again | {uid} if recent and not complete else again - {uid}
    cursor = {"validity": folder.validity, "uid": last, "again": sorted(again)}
    return Reply(
        request.url, body=json.dumps({"items": list(map(asdict, items)), "cursor": cursor}, default=str).encode()
    )


def read(source: Source, reply: Reply) -> Page:
    document: dict[str, Any] = reply.json()
    items = [Item(**{**item, "published": moment(item["published"])}) for item in document["items"]]
    return Page(items, cursor=document["cursor"])


KIND = Kind(
    "Newsletters",
    request,
    read,
    transport=transport,
    hint="A mail folder, such as INBOX or Newsletters. The mailbox itself is set in RADAR_IMAP_URL.",
    clean=clean,
    recognise=recognise,
    address=lambda target: f"imap:{quote(target)}",
)
