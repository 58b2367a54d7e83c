"""Whole-word matching of names and phrases."""

import re
from functools import lru_cache

# "C" is not "C++" or "C#", ".NET" is not "example.net", and "node" is not "node_modules".
BEFORE = r"(?<![^\W\u2e80-\ud7ff])"
AFTER = r"(?![^\W\u2e80-\ud7ff]|\+\+|#)"
UNSPACED = re.compile(r"[\u2e80-\ud7ff]")  # Chinese, Japanese and Korean, where nothing marks a word's edge.
JOINER = r"[\s_\-\u2010-\u2015]+"


@lru_cache(maxsize=4096)
def pattern(phrase: str) -> re.Pattern[str]:
    """Finds the phrase as whole words, however they are spaced or hyphenated."""
    body = JOINER.join(map(re.escape, filter(None, re.split(JOINER, phrase)))) or re.escape(phrase)
    if UNSPACED.search(phrase):
        return re.compile(body, re.IGNORECASE)
    if len(phrase) <= 2 and phrase.istitle() and phrase.isalpha():
        # "Go" is a language, and "go" is a verb.
        return re.compile(f"{BEFORE}(?:{body}|{body.upper()}){AFTER}")
    return re.compile(BEFORE + body + AFTER, re.IGNORECASE)


def phrases(text: str) -> list[str]:
    """The entries of a watch or mute list, given one a line or with commas between."""
    entries = (entry.strip().removeprefix("- ").strip("\"'“”‘’ \t") for entry in re.split(r"[\n\r,]", text))
    return list(dict.fromkeys(filter(None, entries)))


def first_found(wanted: list[str], text: str) -> str:
    return next((phrase for phrase in wanted if pattern(phrase).search(text)), "")
