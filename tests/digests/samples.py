"""Stories, digests and readers for these tests."""

from digests import composing, publishing
from digests.models import Publication
from digests.subscribers import importing
from stories.models import Story
from tests.factories import make_story

PUBLIC_URL = "https://news.example"


def configure(**fields):
    publication = Publication.load()
    for name, value in fields.items():
        setattr(publication, name, value)
    publication.save()


def approved(title="Kiln 2 is out", **fields):
    return make_story(title, status=Story.Status.APPROVED, **fields)


def draft():
    current = composing.current_draft()
    composing.refresh(current)
    return current


def publish(*titles, **fields):
    for title in titles:
        approved(title, **fields)
    return publishing.publish(composing.current_draft(), "ada")


def readers(count):
    addresses = [f"reader{n}@example.org" for n in range(count)]
    importing.import_csv("\n".join(addresses).encode())
    return addresses


def layout(edition):
    return {group.key: [item.title for item in group.items] for group in edition.sections}
