"""The newest papers that match a query of arXiv's API."""

import re
from contextlib import suppress
from datetime import timedelta
from urllib.parse import SplitResult, urlencode

from django.conf import settings

from radar_site.core.errors import RadarError
from radar_site.core.fetch import Reply
from sources.feeds import read_feed
from sources.kinds import paging
from sources.models import Source
from sources.values import Item, Kind, Page, Request, Unreadable

PAGE_SIZE = 100
MOST_PAGES = 8
GAP_HITS = 20
# A paper is dated when it is submitted, and announced up to a long weekend later.
ANNOUNCEMENT = timedelta(days=5)
FIELD = re.compile(r"\b(ti|au|abs|co|jr|cat|rn|id|all|submittedDate|lastUpdatedDate):")
WORD = re.compile(r'\w+:\[[^\]]*\]|(?:\w+:)?"[^"]*"|[()]|[^\s()"]+')
# Papers are filed under these archives' categories, such as cs.CL, and never under the archive itself.
ARCHIVE = re.compile(r"cs|econ|eess|math|stat|physics|q-bio|q-fin|astro-ph|cond-mat|nlin")
CATEGORY = re.compile(rf"({ARCHIVE.pattern})\.([A-Za-z-]+|\*)|quant-ph|gr-qc|math-ph|(hep|nucl)-\w+")
OPERATORS = {"AND": "AND", "OR": "OR", "ANDNOT": "ANDNOT", "NOT": "ANDNOT"}


def _term(word: str) -> str:
    if FIELD.match(word):
        return f"{word}.*" if word.startswith("cat:") and ARCHIVE.fullmatch(word[4:]) else word
    return f"{'cat' if CATEGORY.fullmatch(word) else 'all'}:{word}"


def clean(target: str) -> str:
    """Plain words and category names become the API's own syntax, in which a bare space would mean OR."""
    query = " ".join(target.replace("“", '"').replace("”", '"').split())
    if not query or query.count('"') % 2 or query.count("(") != query.count(")"):
        raise RadarError('Give a query with its quotes and brackets closed, such as: cat:cs.CL AND abs:"tool use"')
    if re.search(rf"{FIELD.pattern}\(", query):
        return query
    terms, joint = "", ""
    for word in WORD.findall(query):
        if word in OPERATORS:
            joint = joint and f" {OPERATORS[word]} "
        elif word == ")":
            terms, joint = f"{terms})", " AND "
        elif word == "(":
            terms, joint = f"{terms}{joint}(", ""
        else:
            terms, joint = f"{terms}{joint}{_term(word)}", " AND "
    if not FIELD.search(terms):
        raise RadarError("Give words to search arXiv for.")
    return terms


def recognise(url: SplitResult) -> str | None:
    if url.hostname not in ("arxiv.org", "www.arxiv.org", "export.arxiv.org"):
        return None
    match url.path.strip("/").split("/"):
        case ["list", category, *_]:
            return f"cat:{category}"
        case ["api", "query"]:
            return paging.parameter(url.geturl(), "search_query") or None
        case ["search", *_]:
            return paging.parameter(url.geturl(), "query") or None
    return None


def request(source: Source) -> Request:
    order, size = ("relevance", GAP_HITS) if paging.hunts_gap(source) else ("submittedDate", PAGE_SIZE)
    query = {"search_query": source.target, "sortBy": order, "sortOrder": "descending", "max_results": size, "start": 0}
    return Request(f"{settings.RADAR_ARXIV_API_URL}/api/query?{urlencode(query)}")


def _complaint(items: list[Item]) -> str:
    """arXiv reports an error as a feed with one entry."""
    error = next((item for item in items if "/api/errors" in f"{item.guid} {item.url}"), None)
    return f"arXiv refused the query: {error.summary:.200}" if error else ""


def explain(reply: Reply) -> str:
    with suppress(Unreadable):
        return _complaint(read_feed(reply.body, reply.url).items)
    return ""


def read(source: Source, reply: Reply) -> Page:
    items, start = read_feed(reply.body, reply.url).items, paging.number(reply.url, "start")
    if complaint := _complaint(items):
        raise Unreadable(complaint)
    counted = re.search(rb"totalResults[^<>]*>\s*(\d{1,9})", reply.body)
    total, end = int(counted[1]) if counted else 0, start + len(items)
    if not items and total > start:
        raise Unreadable("arXiv sent an empty page, as it sometimes does. Radar will try again by itself.")
    for item in items:
        item.html = ""  # The abstract is already the summary.
    wanted = not paging.hunts_gap(source) and paging.all_after(items, paging.since(source, ANNOUNCEMENT))
    if wanted and end < total and end <= (MOST_PAGES - 1) * PAGE_SIZE:
        return Page(items, next=Request(paging.with_query(reply.url, start=end)))
    return Page(items, cursor=paging.caught_up())


KIND = Kind(
    "arXiv search",
    request,
    read,
    pause=3,
    every=6 * 3600,  # Its results change once a day.
    explain=explain,
    hint='Words, a category such as cs.CL, or a query such as cat:cs.CL AND abs:"tool use".',
    clean=clean,
    recognise=recognise,
    address=lambda target: f"https://export.arxiv.org/api/query?{urlencode({'search_query': target})}",
)
