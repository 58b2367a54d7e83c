"""Small feeds, written as they come off the wire."""

from datetime import UTC, datetime

from sources.feeds import read_feed

URL = "https://blog.example/feeds/all.xml"
LINK = "https://blog.example/1"
WHEN = datetime(2026, 9, 2, 10, tzinfo=UTC)


def rss(*items, head="<title>News</title>"):
    return f'<rss version="2.0"><channel>{head}{"".join(items)}</channel></rss>'.encode()


def item(title, link, more=""):
    return f"<item><title>{title}</title><link>{link}</link>{more}</item>"


def atom(*entries, attributes=""):
    body = "".join(f"<entry>{entry}</entry>" for entry in entries)
    return f'<feed xmlns="http://www.w3.org/2005/Atom" {attributes}><title>News</title>{body}</feed>'.encode()


def read(data, url=URL, charset=None):
    return read_feed(data, url, charset and f"application/xml; charset={charset}").items


def titles(data, **more):
    return [entry.title for entry in read(data, **more)]


GOOD = item("Good", "https://blog.example/good")
