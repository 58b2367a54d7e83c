"""Do 50 decisions improve the ranking of items not yet seen?

A simulated editor likes three of eight subjects, which the stack doesn't mention, and one time in ten decides the
other way. The same new items are ranked with the lessons and without.
"""

import math
import random
from itertools import islice
from statistics import fmean

from benchmarks import harness, news

DECISIONS, UNSEEN, EDITORS, SLIPS, TOP = 50, 200, 5, 0.1, 20


def ndcg(liked: list[bool]) -> float:
    def gain(order: list[bool]) -> float:
        return sum(good / math.log2(place + 2) for place, good in enumerate(order[:TOP]))

    return gain(liked) / gain(sorted(liked, reverse=True))


def one_editor(seed: int) -> tuple[float, float]:
    from radar_site.core.runlog import perform_alone
    from sources.models import Candidate
    from sources.store import add_item
    from sources.values import Item
    from stories import decisions
    from stories.models import Rubric, Story, Tool
    from stories.triage import learning
    from stories.triage.pipeline import triage

    def arrive(how_many: int) -> dict[int, bool]:
        items = islice(stream, how_many)
        return {add_item(Item(*item, facts={"fetched": True})).pk: subject in likes for subject, *item in items}

    def ranked(liked: dict[int, bool]) -> float:
        perform_alone("triage", triage)
        order = Candidate.objects.filter(pk__in=liked).order_by("-score", "pk").values_list("pk", flat=True)
        return ndcg([liked[pk] for pk in order])

    rng, stream = random.Random(seed), news.launches(seed)
    likes = rng.sample(list(news.SUBJECTS), 3)
    Story.objects.all().delete()
    Candidate.objects.all().delete()
    Rubric.objects.update_or_create(defaults={"stories_per_digest": DECISIONS, "learning_since": None})
    for name in ("Claude Code", "MCP"):
        Tool.objects.get_or_create(name=name)

    seen = arrive(UNSEEN)
    ranked(seen)
    queue = list(Story.objects.queue())
    if len(queue) != DECISIONS:
        raise SystemExit(f"The queue has {len(queue)} stories, not {DECISIONS}.")
    for story in queue:
        approves = seen[story.candidate_id] != (rng.random() < SLIPS)
        (decisions.approve if approves else decisions.kill)(story, "the benchmark")
    unseen = arrive(UNSEEN)
    taught = ranked(unseen)
    learning.reset()
    return ranked(unseen), taught


def main() -> None:
    harness.start_django()
    from django.test import override_settings

    for method, embeddings in (("meaning and words", True), ("words alone", False)):
        with override_settings(RADAR_EMBEDDINGS=embeddings):
            before, after = map(fmean, zip(*map(one_editor, range(EDITORS)), strict=True))
        harness.report(f"nDCG@{TOP} by {method}, untaught", before, "")
        harness.report(
            f"nDCG@{TOP} by {method}, after {DECISIONS} decisions", after, "", at_least=round(before + 0.1, 2)
        )


if __name__ == "__main__":
    main()
