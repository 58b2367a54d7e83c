"""A Radar that has been in use, with something to show on every page."""

from datetime import timedelta
from decimal import Decimal

from django.contrib import admin
from django.urls import reverse
from django.utils import timezone

from digests import composing, publishing
from digests.models import Delivery, Digest, Dispatch, Entry, Subscriber
from radar_site.core.models import Event, Heartbeat, Preferences, Run, Spend
from stories import decisions
from stories.models import Assessment, Gap, Proposal, Query, Story, Tool
from tests.factories import make_candidate, make_source, make_story, make_trial, numbers

HOSTILE = "<img src=x onerror=alert(1)> & “Kiln”"


def settle_in():
    Preferences.load()
    Preferences.objects.update(onboarded_at=timezone.now())


def workers_are_alive():
    Heartbeat.objects.create(pk=f"cluster-{next(numbers)}", seen_at=timezone.now())


def make_run(status="done", days_ago=0, names=("scan", "triage", "write", "digest")):
    start = timezone.now() - timedelta(days=days_ago, minutes=5)
    times = {"started_at": start, "finished_at": start + timedelta(seconds=40 + 7 * (days_ago % 9))}
    run = Run.objects.create(kind=Run.Kind.CYCLE, status=status, **times)
    for name in names:
        step = run.steps.create(name=name, status=status if name == names[-1] else "done", summary="Read 4.", **times)
        Event.objects.create(step=step, message=f"The {name} step did its work.")
        role, usd = ("triage" if name == "triage" else "writer"), Decimal(1 + days_ago % 4) / 100
        Spend.objects.create(step=step, role=role, model="m", day=start.date(), usd=usd, input_tokens=1200)
    return run


def _checked_story(tool, gap):
    trial = make_trial(kind="mcp", tools=["open", "click"], config='{"kiln": {}}', output="ok", licence="MIT")
    story = make_story(
        f"Kiln {next(numbers)} drives a browser {HOSTILE}",
        trial=trial,
        score=50,
        matched_tool=tool,
        matched_gap=gap,
        stack_note=f"It fills your gap “{gap}”.",
        written_by="claude",
        verification="failed",
        feature="A longer piece.",
    )
    Assessment.objects.create(candidate=story.candidate, outcome="kept", criteria=story.criteria)
    story.claims.create(text="It is fast.", quote="Builds take 2 s.", url=story.url, supported=True)
    story.claims.create(text="It is free.", note="No source says so.")
    story.checks.create(name="links", outcome="passed")
    story.checks.create(name="claims", outcome="failed", detail="One claim is not supported.")
    make_candidate("Kiln, as told elsewhere", event=story.candidate_id, state="kept")
    return story


def _published(readers):
    for title in ("Loom 3 weaves logs", "Anvil signs releases"):
        decisions.approve(make_story(title, trial=make_trial()), "editor")
    digest = publishing.publish(composing.current_draft(), "editor", send_mail=False)
    Digest.objects.filter(pk=digest.pk).update(mail_status="paused", mail_note="The server kept refusing.")
    for reader, status in zip(readers, ("sent", "failed", "unknown"), strict=True):
        Delivery.objects.create(digest=digest, subscriber=reader, status=status, error="550 No such user")
    about = {"kind": "digest", "key": str(next(numbers)), "subject": "A digest", "result": "The folder is missing."}
    Dispatch.objects.create(output="folder", digest=digest, status="failed", **about)


def fill():
    """Add one more of everything."""
    n = next(numbers)
    tool = Tool.objects.create(name=f"Forge {n}", repo=f"acme/forge{n}", version="1.4.0", description=HOSTILE)
    gap = Gap.objects.create(name=f"browser automation {n}")
    Query.objects.create(gap=gap, service="hn", text=gap.name, source=make_source())
    Proposal.objects.create(gap=gap, service="hn", text=f"local {gap}", action="add", reason="You run local models.")
    make_source(failures=3, last_error="It answered with status 500.")
    _published([Subscriber.objects.create(key=f"{n}-{i}", email=f"reader{n}-{i}@example.org") for i in range(3)])
    alert = {"alert_version": "2.0.0", "alert_quote": "Removed the --fast flag.", "stack_note": "You run 1.4.0."}
    make_story("Forge 2.0 removes a flag", breaking=True, matched_tool=tool, criteria={}, **alert)
    _checked_story(tool, gap)
    make_story("A paper on agents", category="paper", is_pick=False, score=24, equivalent=tool)
    decisions.approve(make_story("Bellows packs models", trial=make_trial()), "editor")
    decisions.kill(make_story("Kiln raises money"), "editor", reason="Not a tool.")
    decisions.snooze(make_story("Tongs gets plugins"), "editor")
    composing.refresh(composing.current_draft())
    make_run(days_ago=n % 60)
    make_run("failed")
    Event.objects.create(level="error", message="A job failed.")


def pages():
    """Every page that needs no row to exist."""
    names = "queue archive why welcome welcome-gaps welcome-clock welcome-scan builder digests subscribers stack"
    names += " new-tool gaps overview runs ranking connections schedule writing newsletter outputs"
    return {name: reverse(f"console:{name}") for name in names.split()}


def pages_of_rows():
    """The pages of what `fill` made first."""
    story = Story.objects.filter(written_by="claude").earliest("id")
    queue, archive = reverse("console:queue"), reverse("console:archive")
    return {
        "story": f"{queue}?story={story.pk}",
        "edit": f"{queue}?story={story.pk}&edit=summary",
        "edit-feature": f"{queue}?story={story.pk}&edit=feature",
        "merge": f"{queue}?story={story.pk}&merge=1",
        "approved": f"{queue}?view=approved",
        "search": f"{archive}?q=kiln",
        "search-all": f"{archive}?q=kiln&in=seen",
        "explained": f"{reverse('console:why')}?url={story.url}",
        "publish": reverse("console:publish", args=[composing.current_draft().pk]),
        "digest": reverse("console:digest", args=[Digest.objects.public().last().pk]),
        "correct": reverse("console:correct", args=[Entry.objects.public().earliest("id").pk]),
        "tool": reverse("console:tool", args=[Tool.objects.earliest("id").pk]),
        "run": reverse("console:run", args=[Run.objects.filter(status="failed").earliest("id").pk]),
    }


def admin_lists():
    reverse("admin:index")  # Loading the URLs registers the models.
    metas = [model._meta for model in admin.site._registry]
    return {f"admin-{m.model_name}": reverse(f"admin:{m.app_label}_{m.model_name}_changelist") for m in metas}
