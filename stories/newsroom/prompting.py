"""Instructions go in the system prompt, from files. All outside text goes in the message, as JSON."""

import json
from pathlib import Path

from stories.models import Voice
from stories.triage import words

FOLDER = Path(__file__).with_name("prompts")


def instructions(*names: str) -> str:
    return "\n".join((FOLDER / f"{name}.md").read_text(encoding="utf-8") for name in names)


def in_voice(voice: Voice, *names: str) -> str:
    style = f"\nThe editor describes the publication's voice like this:\n<voice>\n{voice.style}\n</voice>\n"
    banned = words.phrases(voice.banned_words)
    ban = f"\nThe editor has banned these words: {', '.join(banned)}.\n"
    return instructions(*names) + (style if voice.style else "") + (ban if banned else "")


def material(**fields: object) -> str:
    """No text can break out of a JSON string to pose as another item. Empty fields are left out."""
    given = {name: value for name, value in fields.items() if value}
    return json.dumps(given, ensure_ascii=False, separators=(",", ":"))
