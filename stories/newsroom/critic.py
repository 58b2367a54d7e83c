"""Reasons to send a draft back: its form is checked in code, and its quality by Claude."""

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass

from radar_site.core.claude import gateway
from radar_site.core.claude.errors import Lost, Unusable
from radar_site.core.models import Spend, Step
from radar_site.core.text import one_line
from stories.models import Assignment, Voice
from stories.models.newsroom import Part
from stories.newsroom import drafts, evidence, prompting, prose
from stories.triage import words

MAX_TOKENS = 2_500
LONGEST_TITLE = 120
MOST_OPINION = 0.25  # Of a feature's sentences.
MARKUP = re.compile(r"\]\(|\*\*|\[\d+\]|</?(?:a|b|i|p|br|em|img|script|strong)\b[^>]*>")
# Readers paste commands, so only the one that code builds from a tried package is shown. Naming `uv add` is news.
INSTALL = r"(?:(?:pip3?|pipx|npm|pnpm|yarn|uv(?: tool)?|brew|cargo|gem|apt(?:-get)?) (?:install|add|i)|npx|uvx|bunx)"
COMMAND = re.compile(
    r"\|\s*(?:sudo\s+)?(?:(?:ba|z)?sh|iex)\b|\b(?:curl|wget)(?: -\S+)* \S+\.\w+/|\brm\s+-[rf]|`sudo\s"
    rf"|(?:`|\b[Rr]un |\b[Tt]ype ){INSTALL}(?: -[\w-]+)* [\w@]|\b{INSTALL}(?: -[\w-]+)* (?:@\w|\w+[-@=/]+\w)"
)


@dataclass(frozen=True)
class Critique:
    problems: list[str]


def wording_faults(text: str, voice: Voice) -> Iterator[str]:
    """What no public text of Claude's may hold."""
    for banned in words.phrases(voice.banned_words):
        if words.pattern(banned).search(text):
            yield f"Do not use “{banned}”."
    if prose.BARE_URL.search(text) or MARKUP.search(text):
        yield "Write plain sentences, with no links, addresses, citation marks or markup."
    if COMMAND.search(text):
        yield "Give no install or shell commands."


def faults(draft: drafts.Draft, assignment: Assignment, sources: list[evidence.Evidence], voice: Voice) -> list[str]:
    form, sentences = drafts.FORMS[assignment.kind], draft.sentences
    found = list(wording_faults("\n".join(draft.statements), voice))
    if not 0 < len(one_line(draft.title)) <= LONGEST_TITLE:
        found.append("Give a title of up to 80 characters.")
    if not form.fewest_words <= (length := sum(map(_length, sentences))) <= form.most_words:
        found.append(f"It has {length} words. Write between {form.fewest_words} and {form.most_words}.")
    if len(draft.paragraphs) > form.most_paragraphs:
        found.append(f"It has {len(draft.paragraphs)} paragraphs, and may have {form.most_paragraphs} at most.")
    if not all(map(_length, sentences)) or not all(paragraph.sentences for paragraph in draft.paragraphs):
        found.append("Leave no sentence or paragraph empty.")
    given = {"", *(source.id for source in sources), *([drafts.EDITORS_NOTE] if assignment.note else [])}
    if any(sentence.source not in given for sentence in sentences):
        found.append("Cite only the ids of the sources given.")
    allowed = len(sentences) * MOST_OPINION if assignment.kind == Part.FEATURE else 0
    if sum(not sentence.source for sentence in sentences) > allowed:
        found.append("Too many sentences name no source. Cite one, or cut them.")
    return found


def _length(sentence: drafts.Sentence) -> int:
    """In words. Where a script has no spaces, two characters count as one."""
    return len(sentence.text.split()) + len(words.UNSPACED.findall(sentence.text)) // 2


def objections(
    step: Step, draft: drafts.Draft, assignment: Assignment, sources: list[evidence.Evidence], voice: Voice
) -> list[str]:
    material = prompting.material(
        form=assignment.kind,
        sources=evidence.excerpts(sources, drafts.FORMS[assignment.kind].source_chars),
        editor_note=assignment.note,
        draft=asdict(draft),
    )
    question = gateway.Question(
        Spend.Role.CRITIC, prompting.in_voice(voice, "critic"), material, MAX_TOKENS, story_id=assignment.story_id
    )
    try:
        return list(filter(None, map(one_line, gateway.ask(step, question, Critique).problems)))
    except (Lost, Unusable):
        return []  # Style is no reason to give up a draft that is paid for.
