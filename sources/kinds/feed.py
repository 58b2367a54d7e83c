"""RSS, Atom, RDF and JSON feeds."""

from radar_site.core.fetch import Reply
from sources.feeds import read_feed
from sources.models import Source
from sources.values import Kind, Page, Request

ACCEPT = "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8"


def request(source: Source) -> Request:
    return Request(source.target, {"Accept": ACCEPT})


def read(source: Source, reply: Reply) -> Page:
    return read_feed(reply.body, reply.url, reply.headers.get("Content-Type"))


KIND = Kind("Feed", request, read, hint="The address of an RSS, Atom or JSON feed.", follows_moves=True)
