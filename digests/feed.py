"""The Atom feed: each digest in full."""

from typing import Any

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import escape
from django.utils.xmlutils import SimplerXMLGenerator

from digests import editions
from digests.models import Digest
from digests.pages import Site
from radar_site.core.text import NOT_XML

MOST_DIGESTS = 20


class FullFeed(Atom1Feed):
    def add_item_elements(self, handler: SimplerXMLGenerator, item: dict[str, Any]) -> None:
        super().add_item_elements(handler, item)
        handler.addQuickElement("content", item["content"], {"type": "html"})


def _legal(text: str) -> str:
    return NOT_XML.sub("", text)


def render(site: Site) -> str:
    name = _legal(site.publication.name)
    feed = FullFeed(
        title=name,
        link=f"{site.url}/",
        description="",
        subtitle=_legal(site.publication.description),
        author_name=name,
        feed_url=site.url + reverse("digests:feed"),
        language="en",
    )
    for digest in Digest.objects.public().prefetch_related("entries")[:MOST_DIGESTS]:
        edition = editions.public(digest)
        body = render_to_string("digests/edition.html", {"edition": edition, "root": site.url})
        feed.add_item(
            title=_legal(edition.headline),
            link=site.url + edition.path,
            unique_id=site.url + edition.path,
            description=_legal(escape(edition.description)),
            content=_legal(body),
            pubdate=digest.published_at,
            updateddate=digest.corrected_at or digest.published_at,
        )
    return feed.writeString("utf-8")
