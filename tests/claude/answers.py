"""What the stand-in answers unless it is told otherwise: a function of the material, for each schema."""

import re


def marks(item, **changes):
    why = "You already run the tools that this plugs into, and it covers a job that your stack has nothing for today."
    row = {"id": item["id"], "kind": "launch", "why": why, "equivalent": "", "already_covered": False}
    return row | {"fit": 4, "integration": 5, "ease": 4, "novelty": 4, "maturity": 3} | changes


def scores(material, **changes):
    return {"items": [marks(item, **changes) for item in material["items"]]}


def draft(material, *extra, words=45, **changes):
    """The lead source's first sentences, and then `extra`, all cited to it."""
    source, texts = material["sources"][0], []
    for sentence in re.split(r"(?<=[.!?])\s+|\n", source["text"]):
        if len(" ".join(texts).split()) < words:
            texts.append(sentence)
    sentences = [{"source": source["id"], "text": text} for text in [*texts, *extra]]
    paragraphs = [{"heading": "", "sentences": sentences}]
    return {"decline": "", "title": source["title"][:80], "paragraphs": paragraphs, "trial_note": ""} | changes


def finding(statement, sources, **changes):
    """Supported where a source has its very words."""
    words = statement["text"]
    quoted = [{"source": s["id"], "words": words} for s in sources if words in f"{s['title']}\n{s['text']}"][:1]
    ruling = ("supported", "") if quoted else ("unsettled", "The sources do not mention this.")
    return {"id": statement["id"], "quotations": quoted, "problem": ruling[1], "verdict": ruling[0]} | changes


def findings(material, **changes):
    return {"statements": [finding(each, material["sources"], **changes) for each in material["statements"]]}


def top(material):
    lead = material["stories"][0]
    return {"headline": lead["title"][:80], "opening": " ".join(lead["summary"].split()[:45]) or lead["title"]}


USUAL = {
    "Scores": scores,
    "Comparisons": lambda material: {"items": [{"id": i["id"], "same_event": False} for i in material["items"]]},
    "Readings": lambda material: {
        "items": [{"id": i["id"], "quote": "", "breaking": False} for i in material["items"]]
    },
    "Draft": draft,
    "Critique": {"problems": []},
    "Findings": findings,
    "Top": top,
    "Search": "Nothing that I found decides this.",
}
