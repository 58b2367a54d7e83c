"""The digest's headline and opening, from the public text of its top stories."""

from collections.abc import Sequence
from dataclasses import dataclass

from radar_site.core import runlog
from radar_site.core.claude import gateway
from radar_site.core.claude.errors import NoAnswer, Unusable
from radar_site.core.models import Spend, Step
from radar_site.core.text import one_line
from stories.models import Story, Voice
from stories.newsroom import critic, prompting, prose, verifier
from stories.newsroom.evidence import Evidence

MAX_TOKENS = 1_500
SUMMARY_CHARS = 800
LONGEST_HEADLINE = 120
LONGEST_OPENING = 500


@dataclass(frozen=True)
class Top:
    headline: str
    opening: str


def _write(step: Step, told: list[Evidence]) -> tuple[str, str]:
    voice = Voice.load()
    material = prompting.material(stories=[{"title": each.title, "summary": each.text} for each in told])
    question = gateway.Question(Spend.Role.WRITER, prompting.in_voice(voice, "opening"), material, MAX_TOKENS)
    top = gateway.ask(step, question, Top)
    headline, opening = one_line(top.headline), one_line(top.opening)
    fits = 0 < len(headline) <= LONGEST_HEADLINE and 0 < len(opening) <= LONGEST_OPENING
    if not fits or any(critic.wording_faults(f"{headline}\n{opening}", voice)):
        raise Unusable("It broke the rules on length or wording.")
    rulings = verifier.rule(step, [headline, *prose.sentences(opening)], told)
    if not all(claim.supported for claim in verifier.claims(rulings)):
        raise Unusable("It said more than the stories do.")
    return headline, opening


def headline_and_opening(step: Step, stories: Sequence[Story]) -> tuple[str, str] | None:
    """Plain text that may name any of these stories, so show it only with all of them."""
    told = [
        Evidence(f"s{n}", story.url, story.title, " ".join(prose.statements(story.summary))[:SUMMARY_CHARS])
        for n, story in enumerate(stories, 1)
        if not story.breaking
    ]
    if not (told and gateway.has_key()):
        return None
    try:
        return _write(step, told)
    except NoAnswer as error:
        runlog.note(step, f"The digest goes without Claude's opening. {error}")
        return None
