"""Serves the sample news on loopback, as feeds, articles and packages for the real pipeline to fetch."""

import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import yaml
from django.utils import timezone
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import format_html
from django.utils.text import slugify

from radar_site.console.demo import shelf

ARTICLE = (
    '<!doctype html><meta charset="utf-8"><title>{title}</title><nav>Sample news for Radar\'s demo. None of it is '
    "real.</nav><article><h1>{title}</h1><p>{text}</p></article>"
)


class Handler(BaseHTTPRequestHandler):
    server: "Newsstand"

    def do_GET(self) -> None:
        self.rfile.read(int(self.headers.get("Content-Length") or 0))
        page = self.server.pages.get(unquote(urlsplit(self.path).path))
        if page is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "application/atom+xml" if self.path.endswith(".atom") else "text/html")
        self.send_header("Content-Length", str(len(page)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(page)

    do_HEAD = do_POST = do_GET

    def log_message(self, format: str, *args: object) -> None:
        pass


class Newsstand(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages = dict(shelf.pages())

    def _add_feed(self, path: str, name: str, entries: list[tuple[str, str, str]]) -> str:
        feed = Atom1Feed(name, self.url, "")
        for hours, (title, link, text) in enumerate(entries, 1):
            self.pages[link] = format_html(ARTICLE, title=title, text=text).encode()
            # An id in GitHub's form, from which a release's version is read.
            unique_id = f"tag:sample,2027:Entry/{hours}/{link.rpartition('/')[2]}"
            published = timezone.now() - timedelta(hours=hours)
            feed.add_item(title, self.url + link, text, pubdate=published, unique_id=unique_id)
        self.pages[path] = feed.writeString("utf-8").encode()
        return self.url + path

    def open(self) -> dict[str, str]:
        """Start serving. Gives each outlet's name and feed."""
        news = yaml.safe_load(Path(__file__).with_name("news.yaml").read_text())
        repo, version, notes = (news["release"][key] for key in ("repo", "version", "notes"))
        self._add_feed(f"/{repo}/releases.atom", repo, [(version, f"/{repo}/releases/tag/{version}", notes)])
        feeds = {
            name: self._add_feed(
                f"/{slugify(name)}.atom",
                name,
                [(item["title"], f"/sample/{slugify(item['title'])}", item["text"]) for item in items],
            )
            for name, items in news["outlets"].items()
        }
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return feeds
