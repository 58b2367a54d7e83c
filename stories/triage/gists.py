"""Candidates in the form that triage compares them in."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.db.models import QuerySet

from sources.models import Candidate
from stories.triage import embedding, words
from stories.triage.embedding import Vectors

LONGEST_TITLE = 250
LONGEST_SUMMARY = 300  # Past its opening, a long text mentions everything.
LEAD_IN = re.compile(r"(?i)^(?:show|launch) hn\s*[:–—-]\s*")
SLUG = re.compile(r"^[\w.-]+/[\w.-]+(?=$|[:\s])")
LINK = re.compile(r"https?://\S+")
# What link aggregators and arXiv put where a summary belongs.
BOILERPLATE = re.compile(
    r"(?is)^arxiv:\S+\s+announce type: \S+\s+abstract:|(?:article|comments) url:.*|submitted by\s+/u/.*|^comments$"
)
# A small pool is taken to be part of one this large, so that its few words don't look common.
UNSEEN_TEXTS = 100


def headline(candidate: Candidate) -> str:
    title = LEAD_IN.sub("", candidate.title[:LONGEST_TITLE])
    return SLUG.sub(lambda slug: re.sub(r"[/_-]", " ", slug[0]), title)


def opening(candidate: Candidate) -> str:
    return " ".join(LINK.sub("", BOILERPLATE.sub("", candidate.summary)).split())[:LONGEST_SUMMARY]


@dataclass(eq=False)
class Gist:
    candidate: Candidate
    vector: Vectors | None = None
    is_newly_embedded: bool = False
    was_sought: bool = False  # Only a standing search found it, so it says nothing of what is usual in the news.

    @cached_property
    def text(self) -> str:
        return ": ".join(filter(None, (headline(self.candidate), opening(self.candidate))))

    @cached_property
    def terms(self) -> frozenset[str]:
        return words.terms(self.text)

    @property
    def packed(self) -> bytes:
        return b"" if self.vector is None else self.vector.astype("<f2").tobytes()


class Rarity:
    """How telling each term is among recent texts: 1 for one that none has, near 0 for one that all have."""

    def __init__(self, gists: Sequence[Gist]) -> None:
        self.texts = len(gists) + UNSEEN_TEXTS
        self.counts = Counter(term for gist in gists for term in gist.terms)

    def of_count(self, count: float) -> float:
        return math.log(self.texts / (count + 1)) / math.log(self.texts)

    def __getitem__(self, term: str) -> float:
        return self.of_count(self.counts[term])


def unpacked(stored: bytes | memoryview) -> Vectors:
    return np.frombuffer(stored, "<f2").astype(np.float32)


def read(candidates: QuerySet[Candidate], *, by_meaning: bool, embed: bool = True) -> list[Gist]:
    """With `by_meaning` each has a vector: the stored one, or else, with `embed`, a new one."""
    gists = [Gist(candidate) for candidate in candidates.select_related("assessment").defer("body")]
    if by_meaning:
        for gist in gists:
            assessment = getattr(gist.candidate, "assessment", None)
            if assessment and assessment.vector:
                gist.vector = unpacked(assessment.vector)
        fresh = [gist for gist in gists if embed and gist.vector is None]
        for gist, vector in zip(fresh, embedding.embed([gist.text for gist in fresh]), strict=True):
            gist.vector, gist.is_newly_embedded = vector, True
    return gists


def matrix(gists: Sequence[Gist]) -> Vectors:
    """A row for each gist, of zeros where it has no vector."""
    rows = np.zeros((len(gists), embedding.DIMENSIONS), np.float32)
    for row, gist in enumerate(gists):
        if gist.vector is not None:
            rows[row] = gist.vector
    return rows
