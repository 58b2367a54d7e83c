"""Hugging Face's daily papers."""

from datetime import timedelta
from urllib.parse import SplitResult

from django.conf import settings

from radar_site.core.errors import RadarError
from radar_site.core.fetch import Reply
from radar_site.core.github import repository_of
from sources.kinds import paging
from sources.kinds.hf_models import HOSTS, SERVICE
from sources.kinds.replies import count, each, entries, known, moment, required, text
from sources.models import Source
from sources.values import Item, Kind, Page, Request

PAGE_SIZE = 50
MOST_PAGES = 8
VOTING = timedelta(days=3)


def clean(target: str) -> str:
    votes = target.strip() or "0"
    if not votes.isdecimal() or len(votes) > 6:
        raise RadarError("Give the number of upvotes that a paper needs, or nothing for every paper.")
    return str(int(votes) or "")


def recognise(url: SplitResult) -> str | None:
    is_list = url.path.strip("/") == "papers" or url.path.startswith(("/papers/date/", "/papers/trending"))
    return paging.parameter(url.geturl(), "upvotes") if url.hostname in HOSTS and is_list else None


def request(source: Source) -> Request:
    return Request(f"{settings.RADAR_HUGGINGFACE_URL}/api/daily_papers?limit={PAGE_SIZE}&p=0")


def _item(entry: dict) -> Item:
    paper = entry["paper"]
    return Item(
        url=f"https://arxiv.org/abs/{required(paper['id'])}",
        title=required(paper.get("title") or entry["title"]),
        summary=text(paper.get("summary") or entry.get("summary")),
        published=moment(paper.get("submittedOnDailyAt") or entry.get("publishedAt")),
        facts=known(
            likes=count(paper.get("upvotes")),
            comments=count(entry.get("numComments")),
            repo=repository_of(text(paper.get("githubRepo"))),
            stars=count(paper.get("githubStars")),
        ),
    )


def read(source: Source, reply: Reply) -> Page:
    found, _ = entries(reply, SERVICE)
    papers = each(found, SERVICE, _item)
    items = [paper for paper in papers if paper.facts.get("likes", 0) >= int(source.target or 0)]
    following = paging.number(reply.url, "p") + 1
    if len(found) >= PAGE_SIZE and following < MOST_PAGES and paging.all_after(papers, paging.since(source, VOTING)):
        return Page(items, next=Request(paging.with_query(reply.url, p=following)))
    return Page(items, cursor=paging.caught_up())


KIND = Kind(
    "Hugging Face daily papers",
    request,
    read,
    hint="The number of upvotes that a paper needs, or nothing for every paper.",
    clean=clean,
    recognise=recognise,
    address=lambda target: "https://huggingface.co/papers" + (f"?upvotes={target}" if target else ""),
)
