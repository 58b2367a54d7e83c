"""Server time of every console page, admin list, search and decision, in a home with two years of history.

A request passes through all the middleware, and no network. Words after the command choose the lines to measure.
"""

import statistics
import sys
from collections.abc import Iterator
from functools import partial

from benchmarks.harness import p95_ms, report, seconds, start_django

TARGET_MS = 50
DECISIONS = 40
COMMON_WORD = "model"  # In about half of all texts, which makes it the slowest kind of search.


def addresses() -> Iterator[tuple[str, str]]:
    from django.contrib import admin
    from django.urls import reverse

    from benchmarks.old_home import WORDS
    from digests import composing
    from digests.models import Digest, Entry
    from radar_site.core.models import Run
    from stories.models import Story
    from tests.console import world

    yield from world.pages().items()
    story = Story.objects.queue().last()
    yield "a story", f"/console/?story={story.pk}"
    yield "its editor", f"/console/?story={story.pk}&edit=summary"
    yield "approved mentions", "/console/?view=approved&only=mentions"
    yield "why, of a link", f"/console/why/?url={story.url}"
    yield "publish", reverse("console:publish", args=[composing.current_draft().pk])
    yield "a digest", reverse("console:digest", args=[Digest.objects.public()[0].pk])
    yield "a correction", reverse("console:correct", args=[Entry.objects.public().latest("id").pk])
    yield "a tool", reverse("console:tool", args=[1])
    yield "a run", reverse("console:run", args=[Run.objects.filter(kind="cycle")[0].pk])
    yield "search subscribers", "/console/digest/subscribers/?q=reader77@"
    searches = {"no word": "", "a common word": COMMON_WORD, "a rare word": WORDS[5000]}
    for shelf in ("", "killed", "seen"):
        for kind, word in searches.items():
            yield f"search {shelf or 'stories'}, {kind}", f"/console/archive/?in={shelf}&q={word}"
    yield "admin-index", "/admin/"
    searchable = {model._meta.model_name for model, page in admin.site._registry.items() if page.search_fields}
    for name, url in world.admin_lists().items():
        yield name, url
        if name.removeprefix("admin-") in searchable:
            yield from ((f"{name}, {kind}", f"{url}?q={word}") for kind, word in searches.items() if word)


def decision_times(client, action: str) -> dict[str, list[float]]:
    """Each decision is undone again. Either time includes drawing the queue that it leads to."""
    from stories.models import Decision, Story

    def post(url: str, **data: object) -> None:
        page = client.post(url, data, follow=True)
        assert b"toast success" in page.content, f"{url} was refused"

    times = {action: [], f"undo {action}": []}
    for story in Story.objects.queue()[:DECISIONS]:
        data = {"action": action, "chosen": f"{story.pk}:{story.revision}"}
        url = f"/console/decide/?story={story.pk}"
        if action == "edit":
            data = {"revision": story.revision, "title": story.title, "text": "New words."}
            url = f"/console/stories/{story.pk}/edit/"
        times[action].append(seconds(partial(post, url, **data)))
        undo = partial(post, "/console/undo/", decision=Decision.objects.latest("id").pk)
        times[f"undo {action}"].append(seconds(undo))
    return times


def measure(wanted: list[str]) -> None:
    from django.contrib.auth.models import User
    from django.test import Client

    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.get_or_create(username="editor", is_staff=True, is_superuser=True)[0])

    def get(url: str) -> None:
        assert client.get(url).status_code == 200, f"{url} did not open"

    figures = []

    def show(name: str, ms: float) -> None:
        figures.append(ms)
        report(name, ms, "ms", at_most=TARGET_MS)

    for name, url in addresses():
        if any(word in name for word in wanted):
            show(name, p95_ms(partial(get, url)))
    for action in ("approve", "kill", "snooze", "adopt", "edit"):
        if any(word in f"decision {action}" for word in wanted):
            for name, times in decision_times(client, action).items():
                show(f"decision: {name}", statistics.quantiles(times, n=20, method="inclusive")[-1] * 1000)
    report(f"The slowest of {len(figures)}, at the 95th percentile", max(figures), "ms", at_most=TARGET_MS)


def main() -> None:
    start_django()
    from benchmarks import old_home

    old_home.fill()
    measure(sys.argv[1:] or [""])


if __name__ == "__main__":
    main()
