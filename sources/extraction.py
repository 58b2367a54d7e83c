"""The text worth reading in a reply, without a site's menus and small print."""

import re
import warnings

from radar_site.core.fetch import Reply
from radar_site.core.text import one_line, printable
from sources.kinds import html
from sources.kinds.replies import moment
from sources.values import Item

LONGEST_BODY = 40_000
FRONT_MATTER = re.compile(r"\A---\r?\n.*?\n---\s*", re.DOTALL)


def readme(reply: Reply) -> Item:
    return Item(reply.url, "", body=printable(FRONT_MATTER.sub("", reply.text))[:LONGEST_BODY].strip())


def article(reply: Reply) -> Item:
    with warnings.catch_warnings(action="ignore"):  # It warns on import that urllib3 has no SOCKS support.
        import trafilatura

    kind = reply.headers.get("Content-Type", "text/html").partition(";")[0].strip().lower()
    if kind in ("text/plain", "text/markdown"):
        return readme(reply)
    if "html" not in kind and not reply.body.lstrip().lower().startswith((b"<!doctype html", b"<html")):
        return Item(reply.url, "")
    page = html.document(reply)

    def meta(name: str) -> str:
        found = page.css_first(f'meta[property="{name}"], meta[name="{name}"]')
        return one_line(found.attributes.get("content") or "") if found else ""

    # Links and code are kept, as they tell which package an article is about.
    body = trafilatura.extract(
        page.html or "", reply.url, output_format="markdown", include_links=True, include_comments=False, fast=True
    )
    return Item(
        url=reply.url,
        title=meta("og:title") or html.title_of(page),
        summary=meta("og:description") or meta("description"),
        body=printable(body or "")[:LONGEST_BODY],
        published=moment(meta("article:published_time")),
    )
