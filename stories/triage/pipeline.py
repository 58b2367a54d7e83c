"""The triage step."""

import hashlib
from collections.abc import Sequence

from django.conf import settings
from django.forms import model_to_dict

from radar_site.core import killswitch, leases
from radar_site.core.errors import RadarError
from radar_site.core.models import Step
from radar_site.core.runlog import Result, flag, note
from sources.articles import fill_bodies
from sources.models import Candidate
from stories.alerts.breaking import raise_alerts
from stories.models import Rubric, Story
from stories.newsroom import judging
from stories.triage import embedding, events, profile, recall, recording, selection, weighing
from stories.triage.profile import Interest
from stories.triage.weighing import Batch

LONGEST_WAIT = 600
UNRELATED_TO_RANKING = ("mentions_per_digest", "trials_per_cycle", "decay", "stale_below")


def _has_model(step: Step) -> bool:
    has_work = Candidate.objects.filter(state=Candidate.State.NEW).exists()
    status = embedding.prepare() if has_work and not settings.RADAR_DEMO else embedding.status()
    try:
        if status.ready:
            embedding.embed([])
        elif settings.RADAR_EMBEDDINGS and not settings.RADAR_DEMO:
            flag(step, status.detail)
        else:
            note(step, status.detail)
    except RadarError as error:
        flag(step, str(error))
        return False
    return status.ready


def _fingerprint(interests: Sequence[Interest], rules: Rubric, by_meaning: bool) -> str:
    """It changes when recent items should be ranked again."""
    stack = [(each.text, each.is_need, each.gap and each.gap.pk, each.tool and each.tool.repo) for each in interests]
    facts = stack, model_to_dict(rules, exclude=UNRELATED_TO_RANKING), rules.learning_since, by_meaning
    return hashlib.blake2b(repr(facts).encode(), digest_size=8).hexdigest()


def _read_shortlist(batch: Batch, rules: Rubric) -> None:
    """Fetch the text of what is about to become a story, since the marks and the writer both use it."""
    rulings = selection.rule(batch, rules)
    newcomers = selection.leads(rulings, events.stories_of({ruling.event for ruling in rulings}), rules)
    shortlist = selection.share_places(newcomers, batch, rules)[0]
    fill_bodies([ruling.case.candidate for ruling in shortlist])
    for ruling in (*shortlist, *(ruling for ruling in rulings if ruling.story)):
        ruling.case.body = ruling.case.candidate.body


def triage_locally(step: Step) -> Result:
    """The free part. A batch is written whole, so a worker that dies leaves its candidates for the next."""
    with leases.held("triage", wait=LONGEST_WAIT):
        interests, rules, by_meaning = profile.load(), Rubric.load(), _has_model(step)
        fingerprint = _fingerprint(interests, rules, by_meaning)
        due, opened = recall.due(fingerprint), []
        new = Candidate.objects.filter(state=Candidate.State.NEW, pk__lte=max(due, default=0))
        triaged = new.count()
        raise_alerts(step, new.filter(kind=Candidate.Kind.RELEASE).defer("body"))
        for start in range(0, len(due), recall.BATCH):
            killswitch.check()
            batch = weighing.weigh(due[start : start + recall.BATCH], interests, rules, by_meaning=by_meaning)
            _read_shortlist(batch, rules)
            opened += [story.pk for story in recording.record(batch, rules, fingerprint)]
    kept = Story.objects.filter(pk__in=opened).exclude(status=Story.Status.STALE)
    counts = {"triaged": triaged, "kept": kept.count(), "picks": kept.filter(is_pick=True).count()}
    again = f", ranked {len(due) - triaged} again" if len(due) > triaged else ""
    return Result(f"Triaged {triaged}{again} and kept {counts['kept']}, {counts['picks']} of them as picks.", counts)


def triage(step: Step, *, final: bool = True) -> Result:
    result = triage_locally(step)
    judging.judge(step, final=final)
    return result
