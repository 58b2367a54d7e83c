"""A draft is plain sentences and source ids. Code makes the Markdown, so every link is one that Radar fetched."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from radar_site.core import markup
from radar_site.core.text import one_line
from stories.models.newsroom import Part

EDITORS_NOTE = "note"  # The source of a fact that the editor asked for.
CODE_SPAN = re.compile(r"(`[^`]+`)")


@dataclass(frozen=True)
class Form:
    fewest_words: int
    most_words: int
    most_paragraphs: int
    source_chars: int
    max_tokens: int


# Wider than the prompts ask for: a few words over are not worth another draft.
FORMS = {
    Part.SUMMARY.value: Form(12, 110, most_paragraphs=1, source_chars=3_600, max_tokens=2_500),
    Part.FEATURE.value: Form(250, 1_000, most_paragraphs=14, source_chars=24_000, max_tokens=8_000),
}


@dataclass(frozen=True)
class Sentence:
    source: str
    text: str


@dataclass(frozen=True)
class Paragraph:
    heading: str
    sentences: list[Sentence]


@dataclass(frozen=True)
class Draft:
    decline: str
    title: str
    paragraphs: list[Paragraph]
    trial_note: str

    @property
    def sentences(self) -> list[Sentence]:
        return [sentence for paragraph in self.paragraphs for sentence in paragraph.sentences]

    @property
    def statements(self) -> list[str]:
        """All that a reader would see, piece by piece."""
        body = (text for p in self.paragraphs for text in (p.heading, *(each.text for each in p.sentences)))
        return list(dict.fromkeys(filter(None, map(one_line, (self.title, *body, self.trial_note)))))


def _inline(text: str) -> str:
    return "".join(part if n % 2 else markup.escape(part) for n, part in enumerate(CODE_SPAN.split(one_line(text))))


def to_markdown(draft: Draft, part: str, cited: Mapping[str, str]) -> str:
    """`cited` gives the address that backs each statement. It follows the sentence as a numbered link."""
    numbers: dict[str, int] = {}

    def with_citation(sentence: Sentence) -> str:
        if not (url := cited.get(one_line(sentence.text))):
            return _inline(sentence.text)
        return f"{_inline(sentence.text)} [{markup.link(str(numbers.setdefault(url, len(numbers) + 1)), url)}]"

    blocks = [f"## {_inline(draft.title)}"] if part == Part.FEATURE else []
    for paragraph in draft.paragraphs:
        if part == Part.FEATURE and one_line(paragraph.heading):
            blocks.append(f"### {_inline(paragraph.heading)}")
        blocks.append(" ".join(map(with_citation, paragraph.sentences)))
    return "\n\n".join(blocks)
