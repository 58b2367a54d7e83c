"""Claude's part of triage. It sees only what the free gate kept, and each story once."""

import uuid
from contextlib import suppress

from django.db import transaction

from radar_site.core import leases, runlog
from radar_site.core.claude import gateway
from radar_site.core.claude.errors import NoAnswer, Unavailable
from radar_site.core.models import Spend, Step
from stories.models import Gap, Referral, Story, Tool
from stories.newsroom import batches, doubts, scoring

CYCLE_WAITS_SECONDS = 300  # For a scan's batch that is still out.


def _next_batch(final: bool) -> uuid.UUID | None:
    """One that was left unfinished, or else the best stories that wait."""
    if unfinished := Referral.objects.filter(closed=False).first():
        return unfinished.batch
    # Claude's marks are final, so they wait until there is a stack to mark against.
    if not (Tool.objects.exists() or Gap.objects.open().exists()):
        return None
    waiting = Story.objects.queue().filter(breaking=False, judged_by=Story.Author.LOCAL, referral=None)
    stories = waiting[: batches.SIZE]
    if len(stories) < (1 if final else batches.SIZE):
        return None
    batch = uuid.uuid4()
    Referral.objects.bulk_create(Referral(story=story, batch=batch) for story in stories)
    return batch


def _score(step: Step, batch: uuid.UUID) -> bool:
    """Say whether to go on, which is pointless if no reply could be used."""
    members, key = Referral.objects.filter(batch=batch), f"triage:{batch}"
    referred = list(members.select_related("story__candidate").order_by("id"))
    stories = {r.story_id: r.story for r in referred if not r.closed and r.story.status in Story.UNDECIDED}
    items = {r.story_id: scoring.item(r.story) if r.story_id in stories else None for r in referred}
    failed: dict[int, NoAnswer] = {}
    try:
        for rows in batches.answers(step, "triage", scoring.Scores, items, key, **scoring.context([*stories.values()])):
            with transaction.atomic():
                members.filter(story__in=list(rows)).update(closed=True)
                for id_, row in rows.items():
                    if isinstance(row, NoAnswer):
                        failed[id_] = row
                    else:
                        scoring.apply(stories[id_], row)
    except Unavailable:
        # Nothing was paid, so they can wait in rank order with the rest.
        if not Spend.objects.filter(key__startswith=key).exists():
            members.filter(closed=False).delete()
        raise
    members.update(closed=True)
    if failed:
        id_, error = next(iter(failed.items()))
        which = f"“{stories[id_]}”" + (f" and {len(failed) - 1} more" if len(failed) > 1 else "")
        runlog.flag(step, f"The local score stands for {which}. {error}")
    if scored := len(stories) - len(failed):
        runlog.note(step, f"Claude scored {scored} of {len(stories)}.")
    return bool(scored) or len(failed) <= 1


def judge(step: Step, *, final: bool) -> None:
    """Through the day only full batches go. The cycle's `final` triage sends the rest, and the doubts."""
    if not gateway.has_key():
        return
    try:
        with suppress(leases.Busy), leases.held("triage by Claude", wait=CYCLE_WAITS_SECONDS if final else 0):
            if final:
                doubts.settle_duplicates(step)
            while (batch := _next_batch(final)) and _score(step, batch):
                pass
            # Last, because a newly imported stack can bring enough old releases to use up triage's share.
            if final:
                doubts.settle_releases(step)
    except Unavailable as error:
        runlog.flag(step, f"{error} What Claude has not scored keeps its local score.")
