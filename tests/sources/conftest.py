from dataclasses import replace

import pytest

from sources.kinds import KINDS
from sources.values import Item, Kind, Page, Request


@pytest.fixture
def paged(monkeypatch):
    """A kind whose replies are JSON: a word for the item, and the next page's address."""

    def read(source, reply):
        page = reply.json()
        following = Request(page["next"]) if "next" in page else None
        return Page([Item(f"https://a.example/{page['word']}", page["word"])], next=following, cursor=page)

    def add(**options):
        monkeypatch.setitem(
            KINDS, "paged", replace(Kind("Paged", lambda source: Request(source.target), read), **options)
        )

    add()
    return add
