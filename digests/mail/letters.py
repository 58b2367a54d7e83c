"""The mails that Radar writes, each as HTML and text."""

import bisect
import html
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from email.header import Header
from email.utils import make_msgid
from functools import cached_property
from itertools import islice
from typing import Any

from django.core.mail import EmailMultiAlternatives
from django.template.defaultfilters import date
from django.template.loader import render_to_string
from django.urls import reverse

from digests import addresses, dialects, markdown
from digests.models import Publication, Signup
from digests.models.readers import new_token
from digests.values import Edition
from radar_site.core import links
from radar_site.core.text import one_line

MOST_HTML_BYTES = 80_000  # Gmail clips at about 102,000, as encoded for the wire.


class Message(EmailMultiAlternatives):
    def message(self, **options: Any) -> Any:
        message = super().message(**options)
        # Folded at 78 columns, a long subject or List-Unsubscribe starts with an empty line, which some programs keep.
        message.policy = message.policy.clone(max_line_length=998)
        return message


@dataclass(frozen=True)
class Letter:
    sender: Publication
    subject: str
    text: str
    html: str
    # Stands where each reader's own token goes. It is random, so that no story can hold it and be given the token.
    blank: str = ""
    unsubscribe_url: str = ""

    @cached_property
    def encoded_subject(self) -> str:
        """Encoded once, and not for each recipient: it is slow."""
        # A mail program would decode "=?…?=" in a title, and show other words than the editor approved.
        subject = one_line(self.subject).replace("=?", "= ?")
        return subject if subject.isascii() else " ".join(Header(subject, "utf-8").encode().split())

    def loopback_link(self) -> str:
        found = (html.unescape(url) for url in re.findall(r'<a [^>]*?href="([^"]*)"', self.html))
        return next(filter(addresses.is_loopback, found), "")

    def to(self, address: str, token: str = "") -> Message:
        def personal(text: str) -> str:
            return text.replace(self.blank, token) if self.blank else text

        # Django's own id would tell every reader this machine's name.
        headers = {"Message-ID": make_msgid(domain=self.sender.from_address.rpartition("@")[2].encode("idna").decode())}
        if self.unsubscribe_url:
            headers["List-Unsubscribe"] = f"<{personal(self.unsubscribe_url)}>"
            headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
        name = one_line(self.sender.name).replace("\\", "").replace('"', "'")
        message = Message(
            self.encoded_subject,
            personal(self.text),
            f'"{name}" <{self.sender.from_address}>',
            [address],
            headers=headers,
        )
        message.attach_alternative(personal(self.html), "text/html")
        return message


def _html(template: str, **context: Any) -> str:
    return re.sub(r"\n\s*\n(?=\s*<)", "\n", render_to_string(f"mail/{template}.html", context)).strip()


def _fits(page: str) -> bool:
    # Quoted-printable, which a long line calls for, spends three bytes on each of these.
    content = page.encode()
    return len(content) + 2 * len(re.findall(rb"[=\x80-\xff]", content)) <= MOST_HTML_BYTES


def _most_that_fit(page: Callable[[int], str], total: int) -> int:
    if _fits(page(total)):
        return total
    return max(bisect.bisect(range(total), False, key=lambda count: not _fits(page(count))) - 1, 0)


def _first(edition: Edition, count: int) -> Edition:
    kept = {item.entry_id for item in islice(edition.items, count)}
    groups = (replace(g, items=tuple(item for item in g.items if item.entry_id in kept)) for g in edition.sections)
    sections = tuple(group for group in groups if group.items)
    return replace(edition, sections=sections, opening=edition.opening if count else "")


def _text(parts: list[str], publication: Publication) -> str:
    return dialects.convert("\n\n".join([*parts, dialects.escape(publication.footer)]), dialects.PLAIN) + "\n"


def _unsubscribe_url(token: str) -> str:
    return links.absolute(reverse("digests:unsubscribe", args=[token]))


def digest(edition: Edition, publication: Publication) -> Letter:
    """What doesn't fit under Gmail's limit is left to the web, so that the unsubscribe link is never clipped."""
    blank, base = new_token(), links.absolute("")
    web_url, unsubscribe_url, total = base + edition.path, _unsubscribe_url(blank), len(edition.items)
    context = {"publication": publication, "root": base, "web_url": web_url, "unsubscribe_url": unsubscribe_url}

    def page(count: int) -> str:
        shown = edition if count == total else _first(edition, count)
        return _html("digest", edition=shown, more=total - count, **context)

    count = _most_that_fit(page, total)
    text = [
        f"# {dialects.escape(publication.name)}, {date(edition.date, 'j F Y')}",
        markdown.body(edition if count == total else _first(edition, count), base.__add__),
        "---",
        markdown.link(f"Read {total - count} more on the web" if count < total else "Read on the web", web_url),
        markdown.link("Unsubscribe", unsubscribe_url),
    ]
    return Letter(publication, edition.headline, _text(text, publication), page(count), blank, unsubscribe_url)


def confirmation(signup: Signup, publication: Publication) -> Letter:
    url = links.absolute(reverse("digests:confirm", args=[signup.token]))
    context = {"publication": publication, "url": url, "unsubscribe_url": _unsubscribe_url(signup.token)}
    return Letter(
        publication,
        f"Confirm your subscription to {publication.name}",
        render_to_string("mail/confirmation.txt", context),
        _html("confirmation", **context),
        unsubscribe_url=_unsubscribe_url(signup.token),
    )


def to_editor(subject: str, body: str, publication: Publication) -> Letter:
    """A brief or a notice, from its Markdown."""
    blocks = dialects.blocks(body, dialects.MARKDOWN)
    heading = dialects.convert(blocks.pop(0), dialects.WORDS) if body.startswith("# ") else subject

    def page(count: int) -> str:
        shown, clipped = "\n\n".join(blocks[:count]), count < len(blocks)
        return _html("editor", heading=heading, body=shown, clipped=clipped, console=links.absolute("/console/"))

    count = _most_that_fit(page, len(blocks))
    return Letter(publication, subject, dialects.convert(body, dialects.PLAIN) + "\n", page(count))
