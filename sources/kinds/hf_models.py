"""Models on Hugging Face: those that are trending, or the newest from one author."""

import re
from datetime import timedelta
from urllib.parse import SplitResult, parse_qsl, urlencode

from django.conf import settings

from radar_site.core.fetch import Reply
from sources.kinds import paging
from sources.kinds.replies import count, each, entries, known, moment, required, text
from sources.models import Source
from sources.values import Item, Kind, Page, Request

SERVICE = "Hugging Face"
HOSTS = ("huggingface.co", "www.huggingface.co", "hf.co")
OWN_PAGES = ("blog", "changelog", "collections", "datasets", "docs", "learn", "models", "papers", "posts", "spaces")
PAGE_SIZE = 30
YOUNG = timedelta(days=90)
# A model is created in private, often weeks before it is shown.
KEPT_PRIVATE = timedelta(days=30)
# Our word for a filter, and the website's.
FILTERS = {"author": "author", "task": "pipeline_tag", "tag": "other"}
FILTER = re.compile(rf"\b({'|'.join(FILTERS)}):(\S+)")


def _query(target: str) -> dict[str, str]:
    filters = {FILTERS[name]: value for name, value in FILTER.findall(target)}
    return known(**filters, search=" ".join(FILTER.sub("", target).split()))


def recognise(url: SplitResult) -> str | None:
    name = url.path.strip("/")
    if url.hostname not in HOSTS:
        return None
    if name not in ("", "models"):
        return f"author:{name}" if re.fullmatch(r"[\w.-]+", name) and name not in OWN_PAGES else None
    query = dict(parse_qsl(url.query))
    query.setdefault("other", query.get("library", ""))
    filters = [f"{ours}:{query[theirs]}" for ours, theirs in FILTERS.items() if query.get(theirs)]
    return " ".join([*filters, query.get("search", "")]).strip()


def _newest_first(source: Source) -> bool:
    return "author" in _query(source.target) and not paging.hunts_gap(source)


def request(source: Source) -> Request:
    query = {"filter" if name == "other" else name: value for name, value in _query(source.target).items()}
    order = "likes" if paging.hunts_gap(source) else "createdAt" if _newest_first(source) else "trendingScore"
    url = f"{settings.RADAR_HUGGINGFACE_URL}/api/models"
    return Request(paging.with_query(url, **query, sort=order, limit=PAGE_SIZE))


def _item(model: dict) -> Item | None:
    name, task = required(model["id"]), text(model.get("pipeline_tag"))
    if model.get("private") or model.get("disabled"):
        return None
    tags = [tag for tag in map(text, model.get("tags") or []) if tag]
    # The rest are language codes, and references such as "arxiv:2401.00001".
    topics = [tag for tag in tags if ":" not in tag and len(tag) > 2 and tag != task][:12]
    summary = f"A model for {task.replace('-', ' ')} on Hugging Face." if task else "A model on Hugging Face."
    return Item(
        url=f"https://huggingface.co/{name}",
        title=name,
        summary=f"{summary} Tags: {', '.join(topics)}." if topics else summary,
        published=moment(model.get("createdAt")),
        facts=known(
            likes=count(model.get("likes")),
            downloads=count(model.get("downloads")),
            license=next((tag.removeprefix("license:") for tag in tags if tag.startswith("license:")), ""),
            created=text(model.get("createdAt")),
        ),
    )


def read(source: Source, reply: Reply) -> Page:
    items = each(entries(reply, SERVICE)[0], SERVICE, _item)
    read_at = paging.last_read(source)
    more = _newest_first(source) and paging.all_after(
        items, read_at - KEPT_PRIVATE if read_at else paging.oldest_wanted()
    )
    for item in items:
        # A young model is news on the day it first makes the list.
        if read_at and item.published and item.published > read_at - YOUNG:
            item.published = None
    following = paging.next_link(reply, settings.RADAR_HUGGINGFACE_URL) if more else None
    return Page(items, next=Request(following)) if following else Page(items, cursor=paging.caught_up())


KIND = Kind(
    "Hugging Face models",
    request,
    read,
    hint="Nothing for what is trending, or words, author:NAME, task:text-to-speech or tag:gguf.",
    clean=lambda target: " ".join(target.split()),
    recognise=recognise,
    address=lambda target: f"https://huggingface.co/models?{urlencode(_query(target))}".removesuffix("?"),
)
