"""Pair each statement with a quotation. Claude finds it, and only code can confirm it."""

from dataclasses import dataclass

from radar_site.core import killswitch, runlog
from radar_site.core.claude import gateway
from radar_site.core.claude.errors import NoAnswer
from radar_site.core.claude.replies import Choice
from radar_site.core.errors import RadarError
from radar_site.core.models import Spend, Step
from radar_site.core.text import one_line
from sources import articles
from stories.models import Check, Claim
from stories.newsroom import batches, evidence, prompting
from stories.newsroom.evidence import Evidence

THINKING_TOKENS = 6_000  # Generous, since a reply that is cut short wastes the draft that it checks.
TOKENS_PER_STATEMENT = 200
MOST_STATEMENTS = 70
SEARCH_TOKENS = 1_000
PAGES_PER_SEARCH = 2


class Verdict(Choice):
    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    UNSETTLED = "unsettled"
    OPINION = "opinion"


@dataclass(frozen=True)
class Quotation:
    source: str
    words: str


@dataclass(frozen=True)
class Finding:
    id: int
    quotations: list[Quotation]
    problem: str
    verdict: Verdict


@dataclass(frozen=True)
class Findings:
    statements: list[Finding]


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    claim: Claim


def _unsettled(statement: str, why: str) -> Ruling:
    return Ruling(Verdict.UNSETTLED, Claim(text=statement, note=why))


def match(statement: str, sources: list[Evidence]) -> Ruling:
    """Without Claude, a statement is supported where it is the source's own words."""
    if source := next((source for source in sources if source.holds(statement)), None):
        return Ruling(Verdict.SUPPORTED, Claim(text=statement, quote=statement, url=source.url, supported=True))
    return _unsettled(statement, "These are not the source's own words, and Claude has not compared them.")


def _confirm(statement: str, finding: Finding, sources: list[Evidence]) -> Ruling:
    if finding.verdict in (Verdict.OPINION, Verdict.UNSETTLED):
        return Ruling(finding.verdict, Claim(text=statement, note=one_line(finding.problem) or "No source says this."))
    by_id = {source.id: source for source in sources}
    quoted = finding.quotations
    is_held = all(each.source in by_id and by_id[each.source].holds_in_parts(each.words) for each in quoted)
    if not is_held or sum(len(one_line(each.words)) for each in quoted) < evidence.SHORTEST_QUOTE:
        return _unsettled(statement, "The quotation offered for it is not in the source.")
    supported = finding.verdict == Verdict.SUPPORTED
    claim = Claim(
        text=statement,
        quote=" … ".join(one_line(each.words) for each in quoted),
        url=next(filter(None, (by_id[each.source].url for each in quoted)), ""),
        supported=supported,
        note="" if supported else one_line(finding.problem) or "The source says otherwise.",
    )
    return Ruling(finding.verdict, claim)


def rule(step: Step, statements: list[str], sources: list[Evidence], story_id: int | None = None) -> list[Ruling]:
    """One ruling for each statement, in order, or a `NoAnswer`."""
    asked = dict(enumerate(statements[:MOST_STATEMENTS], 1))
    question = gateway.Question(
        Spend.Role.VERIFIER,
        prompting.instructions("verifier"),
        prompting.material(
            sources=evidence.excerpts(sources), statements=[{"id": n, "text": text} for n, text in asked.items()]
        ),
        THINKING_TOKENS + TOKENS_PER_STATEMENT * len(asked),
        effort="medium",
        story_id=story_id,
    )
    rows = batches.joined(gateway.ask(step, question, Findings).statements, list(asked))
    rulings = [_confirm(asked[id_], row, sources) for id_, row in rows.items()]
    return rulings + [_unsettled(text, "The text is too long to check this far.") for text in statements[len(asked) :]]


def _cited_pages(step: Step, statement: str, subject: str, story_id: int) -> list[Evidence]:
    question = gateway.Question(
        Spend.Role.SEARCH,
        prompting.instructions("search"),
        prompting.material(subject=subject, statement=statement),
        SEARCH_TOKENS,
        story_id=story_id,
    )
    pages = []
    cited = {citation.url: citation.cited_text for citation in gateway.search(step, question)}
    for n, (url, words) in enumerate(list(cited.items())[:PAGES_PER_SEARCH], 1):
        try:
            page = articles.read_url(url)
        except killswitch.Stopped:
            raise
        except RadarError:
            continue  # What can't be fetched can't be confirmed.
        text = evidence.plain(page.body) or one_line(page.summary)
        start = max(text.find(one_line(words)[:40]) - evidence.PAGE_CHARS // 2, 0)
        pages.append(Evidence(f"w{n}", url, one_line(page.title), text[start : start + evidence.PAGE_CHARS]))
    return pages


def search(step: Step, rulings: list[Ruling], subject: str, story_id: int) -> list[Ruling]:
    """Put what the sources left unsettled to the web, for as long as the budget allows."""
    settled = list(rulings)
    try:
        for n, ruling in enumerate(rulings):
            is_open = ruling.verdict == Verdict.UNSETTLED
            if is_open and (pages := _cited_pages(step, ruling.claim.text, subject, story_id)):
                [again] = rule(step, [ruling.claim.text], pages, story_id)
                settled[n] = again if again.verdict in (Verdict.SUPPORTED, Verdict.CONTRADICTED) else ruling
    except NoAnswer as error:
        runlog.note(step, f"The web search on “{subject}” was left off. {error}")
    return settled


def claims(rulings: list[Ruling]) -> list[Claim]:
    return [ruling.claim for ruling in rulings if ruling.verdict != Verdict.OPINION]


def tally(rulings: list[Ruling], unsettled: Check.Outcome) -> Check:
    """`unsettled` is what a claim without evidence counts as."""
    verdicts = [ruling.verdict for ruling in rulings if ruling.verdict != Verdict.OPINION]
    outcome = unsettled if Verdict.UNSETTLED in verdicts else Check.Outcome.PASSED
    detail = f"{verdicts.count(Verdict.SUPPORTED)} of {len(verdicts)} backed by a quotation."
    if contradicted := verdicts.count(Verdict.CONTRADICTED):
        outcome, detail = Check.Outcome.FAILED, f"{detail} The sources contradict {contradicted}."
    return Check(name="claims", outcome=outcome, detail=detail)
