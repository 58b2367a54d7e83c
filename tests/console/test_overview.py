from datetime import timedelta

from django.test import Client
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from radar_site.console import charts
from radar_site.core import killswitch
from radar_site.core.models import Heartbeat, Run
from stories import decisions
from tests.console import world
from tests.factories import make_candidate, make_source, make_story

OVERVIEW = "/console/overview/"


def test_all_is_well_only_while_workers_take_jobs_and_sources_answer(editor):
    make_source()
    assert "No worker is taking jobs" in editor.open(OVERVIEW).text()
    world.workers_are_alive()
    assert editor.open(OVERVIEW).text("h1") == "All is well"
    make_source(name="Forge blog", failures=2, last_error="It timed out.")
    assert "Forge blog: It timed out." in editor.open(OVERVIEW).text()
    assert editor.text("h1") != "All is well"


def test_the_stop_button_stops_radar_and_every_page_says_so(editor):
    editor.open(OVERVIEW).press("Stop Radar")
    assert killswitch.stop_file().exists()
    assert "Radar is stopped" in editor.open("/admin/").text(".standing")
    editor.open(OVERVIEW).press("Start Radar")
    assert not killswitch.is_stopped()


def test_every_page_says_when_the_workers_have_fallen_silent(editor):
    world.workers_are_alive()
    assert not editor.open("/console/").text(".standing")
    Heartbeat.objects.update(seen_at=timezone.now() - timedelta(hours=1))
    assert "nothing is running" in editor.open("/console/").text(".standing")


def test_run_now_queues_one_cycle_however_often_it_is_pressed(editor):
    editor.open(OVERVIEW).press("Run now").press("Run now")
    assert Run.objects.get().status == "pending"


def test_the_funnel_counts_each_stage(editor):
    make_candidate()
    make_story(is_pick=False)
    decisions.approve(make_story(), "editor")
    assert editor.open(OVERVIEW).texts(".bars > div") == ["Scanned3", "Kept2", "Picks1", "Approved1", "Published0"]


def test_a_failed_run_shows_its_tokens_and_can_be_retried_or_resumed(editor):
    run = world.make_run("failed", names=("scan", "triage"))
    editor.open(f"/console/runs/{run.pk}/")
    assert "1 call to Claude: 1,200 tokens in, 0 out, $0.01" in editor.text()
    editor.press("Retry triage")
    assert [step.name for step in Run.objects.first().steps.all()] == ["triage", "digest"]
    assert editor.press("Resume").text("h1") == f"{run} Pending"


def test_the_totals_are_public_only_by_choice_and_name_nothing(editor):
    world.fill()
    stranger = Client()
    assert stranger.get("/console/totals/").status_code == 404
    editor.open(OVERVIEW).press("Make the totals public")
    page = stranger.get("/console/totals/").text
    assert "Scanned" in page
    assert not any(name in page for name in ("Forge", "Kiln", "Feed "))
    editor.press("Make the totals private")
    assert stranger.get("/console/totals/").status_code == 404


amounts = st.integers(0, 10**9).map(lambda millionths: millionths / 1e6)


@given(st.lists(st.lists(amounts, max_size=5), min_size=1, max_size=20), st.none() | amounts)
def test_columns_and_their_limit_stay_inside_the_chart(stacks, limit):
    chart = charts.columns({str(n): values for n, values in enumerate(stacks)}, str, limit)
    assert 0 < (chart.limit_y or charts.HEIGHT) <= charts.HEIGHT
    for column in chart.columns:
        assert 0 < column.x < column.x + chart.width < 100
        assert 0 < column.top <= charts.HEIGHT
