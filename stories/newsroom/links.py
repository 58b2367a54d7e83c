"""Whether a story's links lead somewhere, and whether its arXiv ids exist."""

import re
import time
from collections import defaultdict
from collections.abc import Iterable
from http import HTTPStatus

from django.conf import settings

from radar_site.core.fetch import FetchError, Reply, crawling
from stories.models import Check
from stories.newsroom import prose

Outcome = Check.Outcome
Found = dict[str, Check]

ARXIV = "arXiv:"
ARXIV_ID = re.compile(r"arxiv(?:\.org/(?:abs|pdf|html)/|[: ]\s*)(\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})", re.I)
ARXIV_ENTRY = re.compile(r"<id>\s*https?://[^<]*?/abs/([^<\s]+?)(?:v\d+)?\s*</id>")
ARXIV_MONTH = re.compile(r"(?:.*/)?\d\d(?:0[1-9]|1[0-2])")
ARXIV_PAUSE_SECONDS = 3
GONE = (404, 410)
FAULTS_PER_HOST = 2

_arxiv_asked_at = -float("inf")


def targets(url: str, markdown: str) -> list[str]:
    """The links of a text and of its story, and each arXiv id that they name, as `arXiv:ID`."""
    ids = (ARXIV + found for found in ARXIV_ID.findall(f"{url} {markdown}"))
    return list(dict.fromkeys(filter(None, [url, *prose.links(markdown), *ids])))


def _link(url: str, outcome: Check.Outcome, why: str) -> Check:
    said = {Outcome.PASSED: "works.", Outcome.FAILED: f"is dead. {why}", Outcome.UNCHECKED: f"is unchecked. {why}"}
    return Check(name="link", outcome=outcome, detail=f"{url} {said[outcome]}")


def _outcome(reply: Reply) -> Check.Outcome:
    if reply.ok:
        return Outcome.PASSED
    # Any other status is how a site turns robots away, or has a bad moment.
    return Outcome.FAILED if reply.status in GONE else Outcome.UNCHECKED


def _visit(urls: list[str], found: Found) -> crawling.Lane:
    """One host's links. If it is down or asks for a rest, the others are left unchecked for the same reason."""
    faults, why = 0, ""
    for url in urls:
        outcome = Outcome.UNCHECKED
        if faults < FAULTS_PER_HOST:
            try:
                reply = yield crawling.Ask(url)
            except FetchError as error:
                faults, why = faults + 1, str(error)
            else:
                outcome, why = _outcome(reply), f"The site answered {reply.status}."
                if reply.status == HTTPStatus.TOO_MANY_REQUESTS:
                    faults = FAULTS_PER_HOST
        found[url] = _link(url, outcome, why)


def _look_up(ids: list[str], found: Found) -> crawling.Lane:
    global _arxiv_asked_at
    # One malformed id would make arXiv refuse the whole list.
    asked, known, answered = sorted(filter(ARXIV_MONTH.match, ids)), set[str](), True
    url = f"{settings.RADAR_ARXIV_API_URL}/api/query?id_list={','.join(asked)}&max_results={len(asked)}"
    for _ in range(2):  # Its pages are sometimes wrongly empty.
        if known or not asked or not answered:
            break
        try:
            reply = yield crawling.Ask(url, wait=_arxiv_asked_at + ARXIV_PAUSE_SECONDS - time.monotonic())
            answered, known = reply.ok and "<feed" in reply.text, set(ARXIV_ENTRY.findall(reply.text))
            _arxiv_asked_at = time.monotonic()
        except FetchError:
            answered = False
    for id_ in ids:
        if id_ in known:
            outcome, said = Outcome.PASSED, "exists."
        elif id_ in asked and not answered:
            outcome, said = Outcome.UNCHECKED, "is unchecked. arXiv's API did not answer."
        else:
            outcome, said = Outcome.FAILED, "is not a paper that arXiv knows."
        found[ARXIV + id_] = Check(name="arXiv", outcome=outcome, detail=f"{ARXIV}{id_} {said}")


def _excuse_new_papers(found: Found) -> None:
    """arXiv announces a paper before its API lists it."""
    working = " ".join(url for url, link in found.items() if link.name == "link" and link.outcome == Outcome.PASSED)
    for target in (ARXIV + id_ for id_ in ARXIV_ID.findall(working)):
        if (paper := found.get(target)) and paper.outcome == Outcome.FAILED:
            paper.outcome, paper.detail = Outcome.UNCHECKED, f"{target} has a page, but is not in arXiv's API yet."


def check(wanted: Iterable[str]) -> Found:
    """An unsaved check for each target. Hosts are visited side by side."""
    found: Found = {}
    ids, by_host = [], defaultdict(list)
    for target in dict.fromkeys(wanted):
        if target.startswith(ARXIV):
            ids.append(target.removeprefix(ARXIV))
        else:
            by_host[crawling.host_of(target)].append(target)
    crawling.run_lanes([*(_visit(urls, found) for urls in by_host.values()), _look_up(ids, found)])
    _excuse_new_papers(found)
    return found
