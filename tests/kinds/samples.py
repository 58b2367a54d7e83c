from datetime import timedelta
from email.message import EmailMessage
from email.utils import format_datetime
from xml.sax.saxutils import escape

from django.utils import timezone

from sources.adding import stored
from sources.discovery import discover

HTML = {"Content-Type": "text/html; charset=utf-8"}


def add_url(url):
    return stored(discover(url).source)


def ago(**span):
    return (timezone.now() - timedelta(**span)).strftime("%Y-%m-%dT%H:%M:%SZ")


def titles(rows):
    return [row.title for row in rows]


def rss(*items, title="Feed", head=""):
    """Each item is a dict of its elements' text, but for `raw`, which is XML."""
    date = f"<pubDate>{format_datetime(timezone.now())}</pubDate>"
    body = "".join(
        "<item>"
        + "".join(text if name == "raw" else f"<{name}>{escape(text)}</{name}>" for name, text in item.items())
        + f"{date}</item>"
        for item in items
    )
    return f'<rss version="2.0"><channel><title>{escape(title)}</title>{head}{body}</channel></rss>'


def sitemap(*urls):
    entries = "".join(f"<url><loc>{url}</loc><lastmod>{ago(hours=1)}</lastmod></url>" for url in urls)
    return f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'


def blog(*slugs, head=""):
    cards = "".join(
        f'<article><h2><a href="/posts/{slug}">All about {slug}</a></h2><p>Why {slug} matters.</p>'
        f'<a href="/tags/tools/">Tools and other things</a></article>'
        for slug in slugs
    )
    menu = '<nav><a href="/about">About the whole team</a></nav>'
    return f"<!doctype html><html><head><title>Kiln blog</title>{head}</head><body>{menu}{cards}</body></html>"


def letter(body, subtype="html", listed=True, sent=None, **headers):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "news@letter.example", "ada@home.example", "This week"
    message["Date"] = sent or timezone.now()
    if listed:
        message["List-Id"] = "<weekly.letter.example>"
    for name, value in headers.items():
        message[name.replace("_", "-")] = value
    message.set_content(body, subtype)
    return message.as_bytes()


def story(url, title="Kiln 2 fires builds", blurb="It is twice as hot."):
    return f'<h3><a href="{escape(url)}">{title}</a></h3><p>{blurb}</p>'
