"""The name of the tool that a headline announces. A guess such as "Make" or "How" would skew ranking for good."""

import re

LEAD_IN = re.compile(
    r"(?i)^(?:(?:show|launch) hn: *)?(?:(?:I|we) (?:built|made|wrote) |introducing:? |announcing:? |meet |"
    r"(?:\S+ ){1,2}(?:launches|releases|introduces|announces|unveils|open[- ]sources) (?=(?-i:[A-Z])))?"
)
# What follows a name, and seldom anything else.
AFTER_A_NAME = re.compile(
    r"(?i)[:|]\s|\s*[–—]|\s--?\s|,\s(?:an?|the|our)\s|\s\((?:YC|an?)\s|(?P<version>\s(?:version\s)?v?\d+\.\d)|"
    r"\s(?:is (?:an?|now|out|here|generally)|adds|now|lets|brings|launches|released)\b"
)
AFTER_AN_INTRODUCTION = re.compile(r"[,(]|\s(?:for|in|on|to|with)\s")
HOSTED_MODEL = re.compile(r"(?:Claude (?:[A-Z]\w+ )?|GPT[-\u2011]|Gemini |Grok )\d[\w.]*(?<!\.)")
OPENS_PROSE = re.compile(
    r"(?i)(?:an?|the|our|my|your|new|this|how|why|what|when|where|who|is|are|i|we|it|on|in|from|with|ask|tell|guest|"
    r"psa|til|update|question|help|please|video|podcast|opinion|review)(?:\s|['’]|$)|[a-z]{2,}ing\s"
)
MOST_WORDS = 3


def _is_name(text: str) -> bool:
    words = text.split()
    if not 0 < len(words) <= MOST_WORDS or OPENS_PROSE.match(text) or re.search(r"[?!\"“”,]|^[\d\W]+$", text):
        return False
    return len(words) == 1 or not any(word.isalpha() and word.islower() for word in words)


def name_in(headline: str) -> str:
    """Nothing where the headline doesn't clearly give one."""
    words = LEAD_IN.sub("", headline)
    end = next((found for found in AFTER_A_NAME.finditer(words) if not _is_model_number(words, found)), None)
    name = words[: end.start()] if end else words
    if words != headline:
        name = AFTER_AN_INTRODUCTION.split(name)[0]
    return name.strip() if _is_name(name) else ""


def _is_model_number(words: str, end: re.Match[str]) -> bool:
    """People run "Gemini 3.1 Pro", where they run some version of Rust."""
    return bool(end["version"] and HOSTED_MODEL.match(words))
