"""One piece, from its sources through the critic and the verifier, drafted again until it holds."""

from dataclasses import asdict, dataclass, replace

from radar_site.core import runlog
from radar_site.core.claude import gateway
from radar_site.core.claude.errors import NoAnswer, Unusable
from radar_site.core.models import Spend, Step
from radar_site.core.text import one_line
from sandbox.models import SandboxRun
from sources import articles
from stories.models import Assignment, Check, Claim, Story, Voice
from stories.newsroom import critic, drafts, evidence, links, prompting, prose, verifier
from stories.newsroom.evidence import Evidence
from stories.newsroom.verifier import Verdict

MOST_DRAFTS = 4
MOST_SENT_BACK = 2  # By the critic. A failed check can ask for the other draft.
LEAST_SOURCE_CHARS = 120


class Declined(NoAnswer):
    """There is too little to write from."""


@dataclass(frozen=True)
class Piece:
    title: str
    markdown: str
    trial_note: str
    checks: list[Check]
    claims: list[Claim]
    failures: list[str]  # What another draft could put right.


def _sources(story: Story) -> tuple[list[Evidence], links.Found]:
    articles.fill_bodies(evidence.reports(story))
    story.candidate.refresh_from_db()
    gathered = evidence.gather(story)
    found = links.check(target for url in (story.url, *(s.url for s in gathered)) for target in links.targets(url, ""))
    sources = [s for s in gathered if s.text and not (s.url and found[s.url].outcome == Check.Outcome.FAILED)]
    if sum(len(source.text) for source in sources if source.url) < LEAST_SOURCE_CHARS:
        raise Declined("There is no source text to write from.")
    return sources, found


def _draft(step: Step, story: Story, question: gateway.Question) -> drafts.Draft:
    draft, trial = gateway.ask(step, question, drafts.Draft), story.trial
    if reason := one_line(draft.decline):
        raise Declined(f"Claude found nothing to write from: {reason[:300]}")
    return draft if trial and trial.verdict == SandboxRun.Verdict.FAILED else replace(draft, trial_note="")


def _why(claim: Claim) -> str:
    # The verifier reads further into the sources than the writer does.
    return f"{claim.note} The source says: “{claim.quote}”" if claim.quote else claim.note


def _held_to_facts(draft: drafts.Draft, rulings: list[verifier.Ruling]) -> list[verifier.Ruling]:
    """What the writer gave as a fact can't pass as an opinion."""
    facts = {one_line(sentence.text) for sentence in draft.sentences if sentence.source} | {one_line(draft.trial_note)}
    return [
        replace(r, verdict=Verdict.UNSETTLED) if r.verdict == Verdict.OPINION and r.claim.text in facts else r
        for r in rulings
    ]


def _failed_claims(draft: drafts.Draft, rulings: list[verifier.Ruling]) -> list[Claim]:
    """A fact from the editor's note counts as their own text would: it fails only if a source says otherwise."""
    noted = {one_line(sentence.text) for sentence in draft.sentences if sentence.source == drafts.EDITORS_NOTE}
    return [
        ruling.claim
        for ruling in rulings
        if ruling.verdict == Verdict.CONTRADICTED
        or (ruling.verdict == Verdict.UNSETTLED and ruling.claim.text not in noted)
    ]


def _verify(
    step: Step, assignment: Assignment, draft: drafts.Draft, sources: list[Evidence], found: links.Found, search: bool
) -> Piece:
    story = assignment.story
    rulings = _held_to_facts(draft, verifier.rule(step, draft.statements, sources, story.pk))
    if search:
        rulings = verifier.search(step, rulings, story.candidate.title, story.pk)
    claims = verifier.claims(rulings)
    failed = _failed_claims(draft, rulings)
    markdown = drafts.to_markdown(
        draft, assignment.kind, {claim.text: claim.url for claim in claims if claim.supported}
    )
    targets = links.targets(story.url, f"{draft.title}\n\n{markdown}")
    found |= links.check(target for target in targets if target not in found)
    failures = [f"“{claim.text}” failed its fact check. {_why(claim)}" for claim in failed]
    # No draft can mend the story's own link.
    written = [found[target] for target in targets if target not in links.targets(story.url, "")]
    failures += [check.detail for check in written if check.outcome == Check.Outcome.FAILED]
    tally = verifier.tally(rulings, unsettled=Check.Outcome.FAILED if failed else Check.Outcome.UNCHECKED)
    checks = [*(found[target] for target in targets), tally]
    title, trial_note = (one_line(text).replace("`", "") for text in (draft.title, draft.trial_note))
    return Piece(title, markdown, trial_note, checks, claims, failures)


def write(step: Step, assignment: Assignment, *, cache: bool = False) -> Piece:
    """A checked piece, or a `NoAnswer`. Only the editor, who asked and is watching, gets one that failed a check."""
    story, form, voice = assignment.story, drafts.FORMS[assignment.kind], Voice.load()
    sources, found = _sources(story)
    brief: dict[str, object] = {
        "sources": evidence.excerpts(sources, form.source_chars),
        "editor_note": assignment.note,
        "current_text": assignment.note and [story.title, *prose.statements(story.summary)],
    }
    piece, role, sent_back = None, Spend.Role.WRITER, 0
    rejected: list[drafts.Draft] = []
    for n in range(1, MOST_DRAFTS + 1):
        question = gateway.Question(
            role,
            prompting.in_voice(voice, "writer", assignment.kind),
            prompting.material(**brief),
            form.max_tokens,
            key=f"{assignment.key}:{n}",
            story_id=story.pk,
            cache=cache and role == Spend.Role.WRITER,
        )
        draft = _draft(step, story, question)
        # To send the same draft back again would be to pay for the same question twice.
        is_last = n == MOST_DRAFTS or draft in rejected
        faults = critic.faults(draft, assignment, sources, voice)
        may_object = not faults and sent_back < MOST_SENT_BACK and not is_last
        objections = critic.objections(step, draft, assignment, sources, voice) if may_object else []
        if problems := faults or objections:
            sent_back += 1
        else:
            # The cycle's drafts should keep to their sources, and another draft costs less than a search.
            piece = _verify(step, assignment, draft, sources, found, search=assignment.requested or is_last)
            if not (problems := piece.failures):
                return piece
        runlog.note(step, f"Draft {n} of “{story}” was sent back. {' '.join(problems)}")
        if is_last or sent_back > MOST_SENT_BACK:
            break
        rejected.append(draft)
        # Cutting a claim or a banned word is mechanical. Only a fault of quality is worth the writer's price.
        role = Spend.Role.WRITER if objections else Spend.Role.CORRECTOR
        brief |= {"previous_draft": asdict(draft), "problems": problems}
    if piece and assignment.requested:
        return piece
    raise Unusable(f"No draft passed its checks. {problems[0]}")
