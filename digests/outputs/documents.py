"""A published digest or feature as a Markdown file with front matter."""

import re
from dataclasses import dataclass
from datetime import date

import yaml

from digests import addresses, editions, markdown
from digests.models import Digest, Entry


@dataclass(frozen=True)
class Document:
    name: str
    category: str
    title: str
    description: str
    day: date
    body: str

    @property
    def content(self) -> bytes:
        front = {"title": self.title, "description": self.description, "date": self.day, "category": self.category}
        matter = yaml.safe_dump(front, allow_unicode=True, sort_keys=False, width=10_000)
        return f"---\n{matter}---\n\n{self.body}\n".encode()


def _inert(text: str) -> str:
    """Many themes print front matter unescaped, and the others would show an escape as it stands."""
    text = re.sub(r"<(?=[\w/!?])([^<>]*)(>?)", lambda tag: f"‹{tag[1]}{tag[2] and '›'}", text)
    return re.sub(r'(?<![^\s(])"', "“", text).replace('"', "”")


def _address(path: str) -> str:
    # A permalink to this machine is of no use to a reader.
    return "" if addresses.is_loopback(url := addresses.for_readers(path)) else url


def of_digest(digest: Digest) -> Document:
    edition = editions.public(digest)
    return Document(
        f"{digest.slug}-digest.md",
        "digest",
        _inert(edition.headline),
        _inert(edition.description),
        digest.date,
        markdown.body(edition, _address),
    )


def of_feature(entry: Entry) -> Document:
    digest = entry.digest
    item = editions.public_item(entry, digest)
    return Document(
        f"{digest.slug}-{entry.slug}-feature.md",
        "feature",
        _inert(item.title),
        _inert(item.description),
        digest.date,
        markdown.feature(item),
    )
