"""Server time of every console page, admin list, search and decision, in a home with two years of history.

A request passes through all the middleware, and no network. Words after the command choose the lines to measure.
"""

import gc
import sys
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.harness import p95_ms, percentile_95, report, seconds, start_django

TARGET_MS = 50
DECISIONS = 40
COMMON_WORD = "model"  # In about half of all texts, which makes it the slowest kind of search.


def addresses() -> Iterator[tuple[str, str]]:
    from django.contrib import admin

    from benchmarks.old_home import WORDS
    from stories.models import Story
    from tests.console import world

    yield from (world.pages() | world.pages_of_rows()).items()
    yield "totals", "/console/totals/"
    yield "the last story in the queue", f"/console/?story={Story.objects.queue().last().pk}"
    yield "an empty list", "/console/?view=snoozed"
    yield "why, of an unseen link", "/console/why/?url=https://unseen.example/"
    yield "search subscribers", "/console/digest/subscribers/?q=reader77@"
    yield "search the stack", "/console/stack/?q=tool1"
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


def requests(client) -> Iterator[tuple[str, Callable]]:
    from django.core.cache import cache

    from radar_site.console.forms.settings import RankingForm

    yield from ((name, partial(client.get, url)) for name, url in addresses())
    yield "builder, with both editions changed", lambda: cache.clear() or client.get("/console/digest/")
    changed = RankingForm().initial | {"fit_weight": 5, "mute": COMMON_WORD}
    yield "ranking preview", partial(client.post, "/console/settings/", changed, headers={"HX-Target": "effect"})


def post(client, url: str, **data: object) -> None:
    page = client.post(url, data, headers={"HX-Request": "true", "HX-Target": "page"})
    assert b"toast success" in page.content, f"{url} was refused"


def selection_ms(client) -> float:
    """A whole page of stories, approved with one key."""
    from stories.models import Story

    chosen = [f"{story.pk}:{story.revision}" for story in Story.objects.queue()[:DECISIONS]]
    return seconds(partial(post, client, "/console/decide/", action="approve", chosen=chosen)) * 1000


def decision_times(client, action: str) -> dict[str, list[float]]:
    """Each decision is undone again. Either time includes drawing the queue that it leads to."""
    from stories.models import Decision, Story

    stories = Story.objects.filter(status="killed") if action == "restore" else Story.objects.queue()
    times = {action: [], f"undo {action}": []}
    for story in stories.filter(breaking=action == "upgrade")[:DECISIONS]:
        data = {"action": action, "chosen": f"{story.pk}:{story.revision}"}
        url = f"/console/decide/?story={story.pk}"
        if action == "edit":
            data = {"revision": story.revision, "title": story.title, "text": "New words."}
            url = f"/console/stories/{story.pk}/edit/"
        times[action].append(seconds(partial(post, client, url, **data)))
        undo = partial(post, client, "/console/undo/", decision=Decision.objects.latest("id").pk)
        times[f"undo {action}"].append(seconds(undo))
    return times


def figures(client, wanted: list[str]) -> Iterator[tuple[str, float]]:
    for name, send in requests(client):
        if any(word in name for word in wanted):
            assert send().status_code == 200, f"{name} did not open"
            yield name, p95_ms(send)
    for action in ("approve", "kill", "snooze", "restore", "adopt", "upgrade", "edit"):
        if any(word in f"decision {action}" for word in wanted):
            for name, times in decision_times(client, action).items():
                yield f"decision: {name}", percentile_95(times) * 1000


def measure(wanted: list[str]) -> None:
    from django.contrib.auth.models import User
    from django.test import Client

    client, times = Client(SERVER_NAME="localhost"), []
    client.force_login(User.objects.get_or_create(username="editor", is_staff=True, is_superuser=True)[0])
    client.get("/console/")
    gc.freeze()  # As the web server does, once its views are loaded.
    for name, ms in figures(client, wanted):
        times.append(ms)
        report(name, ms, "ms", at_most=TARGET_MS)
    report(f"The slowest of {len(times)}, at the 95th percentile", max(times), "ms", at_most=TARGET_MS)
    report(f"{DECISIONS} decisions at once, timed once", selection_ms(client), "ms")


def main() -> None:
    start_django()
    from benchmarks import old_home

    old_home.fill()
    measure(sys.argv[1:] or [""])


if __name__ == "__main__":
    main()
