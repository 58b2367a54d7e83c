"""Words: whole-word matching of names and phrases, and the stems that texts are compared by."""

import re
from functools import lru_cache

# "C" is not "C++" or "C#", ".NET" is not "example.net", and "node" is not "node_modules".
BEFORE = r"(?<![^\W\u2e80-\ud7ff])"
AFTER = r"(?![^\W\u2e80-\ud7ff]|\+\+|#)"
UNSPACED = re.compile(r"[\u2e80-\ud7ff]")  # Chinese, Japanese and Korean, where nothing marks a word's edge.
JOINER = r"[\s_\-\u2010-\u2015]+"

WORD = re.compile(r"[^\W\d_]+")
HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
TITLED_TRIPLE = re.compile(r"(?=\b([A-Z])[a-z]+ ([A-Z])[a-z]+ ([A-Z])[a-z]+)")
COMMON = frozenset(
    re.findall(
        r"\w+",
        """a about after all also an and any are as at be been but by can could do does for from has have he her his
        how i if in into is it its just me more most my no not now of on or our out over s she so some t than that the
        their them then there these they this to up us was we were what when which who why will with would you your""",
    )
)


@lru_cache(maxsize=4096)
def pattern(phrase: str) -> re.Pattern[str]:
    """Finds the phrase as whole words, however they are spaced or hyphenated."""
    body = JOINER.join(map(re.escape, re.split(rf"(?<=[^\W_]){JOINER}(?=[^\W_])", phrase)))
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


@lru_cache(maxsize=4096)
def _first_word(phrase: str) -> str:
    return re.split(JOINER, phrase.casefold())[0]


def first_found(wanted: list[str], text: str) -> str:
    folded = text.casefold()  # Looking for a substring first is many times quicker than the pattern.
    return next((phrase for phrase in wanted if _first_word(phrase) in folded and pattern(phrase).search(text)), "")


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    from snowballstemmer.english_stemmer import EnglishStemmer

    return str(EnglishStemmer().stemWord(word))  # A stemmer keeps state, so threads can't share one.


def content(text: str) -> list[str]:
    """Its words in lower case, less those that every text has."""
    return [word for word in WORD.findall(text.lower()) if word not in COMMON]


def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, content(text)))


def terms(text: str) -> frozenset[str]:
    """Its stems, with the parts of a name like "PostgreSQL" and the initials of one like "Amazon Web Services"."""
    initials = {"".join(letters).lower() for letters in TITLED_TRIPLE.findall(text)}
    return stems(f"{text} {HUMP.sub(' ', text)}" if HUMP.search(text) else text) | initials
