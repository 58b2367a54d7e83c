"""Read RSS, Atom, RDF and JSON Feed.

Well-formed XML takes the strict reader, which is fast. Anything else takes the lenient one. They and the JSON reader
only find each entry's fields; the normaliser alone decides what those mean.
"""

from radar_site.core.fetch import as_text, unpacked
from sources.feeds import json_feed, lenient, strict
from sources.feeds.normaliser import normalise
from sources.values import Page


def read_feed(data: bytes, url: str, content_type: str | None = None) -> Page:
    """The entries of the feed that `url` answered with. Raises `Unreadable` if it is not a feed."""
    data = unpacked(data).lstrip()
    if json_feed.is_json(data):
        return normalise(json_feed.read(data), url)
    return normalise(strict.read(data) or lenient.read(as_text(data, content_type)), url)
