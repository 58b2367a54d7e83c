"""The brief and notices, posted to a Slack incoming webhook."""

import re
import time
from collections.abc import Iterable, Iterator
from typing import Any

from django.conf import settings

from digests import dialects
from digests.models import Dispatch, Publication
from digests.outputs.outcomes import request, require_ok
from radar_site.core.text import counted

SECTION_CHARACTERS = 3000
SECTIONS_A_MESSAGE = 4  # Slack takes 50, but refuses a message whose blocks are too long in all.
SECONDS_BETWEEN = 1.0
FENCE = "```"
# What must not be cut: a link, an entity, or a word of ordinary length.
ATOM = re.compile(r"<[^<>]*>|&\w+;|[^\s<&]{1,100}|.", re.DOTALL)


def _size(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2  # An emoji may count twice.


def _packed(pieces: Iterable[str], joint: str, room: int) -> Iterator[str]:
    current = ""
    for piece in pieces:
        if current and _size(current + joint + piece) > room:
            yield current
            current = ""
        current += (joint if current else "") + piece
    if current:
        yield current


def _atoms(text: str, room: int) -> Iterator[str]:
    for atom in ATOM.findall(text):
        if _size(atom) <= room:
            yield atom
        else:  # A link too long for any section is spelt out.
            url, _, label = atom[1:-1].partition("|")
            yield from ATOM.findall(f"{label} {url}")


def _cut(block: str) -> Iterator[str]:
    if _size(block) <= SECTION_CHARACTERS:
        yield block
        return
    fenced, room = block.startswith(FENCE), SECTION_CHARACTERS - 2 * len(FENCE) - 2
    for piece in _packed(_atoms(block.strip("`\n") if fenced else block, room), "", room):
        yield f"{FENCE}\n{piece}\n{FENCE}" if fenced else piece


def messages(subject: str, markdown: str) -> list[dict[str, Any]]:
    pieces = (piece for block in dialects.blocks(markdown, dialects.SLACK) for piece in _cut(block))
    # `verbatim` keeps Slack from making mentions out of plain words.
    sections = [
        {"type": "section", "text": {"type": "mrkdwn", "text": text, "verbatim": True}}
        for text in _packed(pieces, "\n\n", SECTION_CHARACTERS)
        if text.strip()
    ]
    options = {"text": dialects.slack_text(subject[:300]), "unfurl_links": False, "unfurl_media": False}
    starts = range(0, len(sections), SECTIONS_A_MESSAGE)
    return [{**options, "blocks": sections[start : start + SECTIONS_A_MESSAGE]} for start in starts]


def send(dispatch: Dispatch, publication: Publication) -> str:
    parts = messages(dispatch.subject, dispatch.text)
    for number in range(dispatch.parts_sent, len(parts)):
        if number > dispatch.parts_sent:
            time.sleep(SECONDS_BETWEEN)
        require_ok("Slack", request("Slack", settings.RADAR_SLACK_WEBHOOK_URL, method="POST", json=parts[number]))
        Dispatch.objects.filter(pk=dispatch.pk).update(parts_sent=number + 1)
    return f"Posted in {counted(len(parts), 'message')}."
