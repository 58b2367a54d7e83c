"""A published digest or feature as a Markdown file with front matter."""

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


def _address(path: str) -> str:
    # A permalink to this machine is of no use to a reader.
    return "" if addresses.is_loopback(url := addresses.for_readers(path)) else url


def of_digest(digest: Digest) -> Document:
    edition = editions.public(digest)
    body = markdown.body(edition, _address)
    return Document(f"{digest.slug}-digest.md", "digest", edition.headline, edition.description, digest.date, body)


def of_feature(entry: Entry) -> Document:
    digest = entry.digest
    item = next(item for item in editions.public(digest).items if item.entry_id == entry.pk)
    return Document(
        f"{digest.slug}-{entry.slug}-feature.md",
        "feature",
        item.title,
        item.description,
        digest.date,
        markdown.feature(item),
    )
