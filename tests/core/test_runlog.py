import pytest

from radar_site.core import jobs, killswitch, runlog
from radar_site.core.errors import RadarError
from radar_site.core.models import Event, Heartbeat, Run, Step

pytestmark = pytest.mark.django_db


def raising(error):
    def work(step=None):
        raise error

    return work


def leaky_job():
    raise ValueError("could not reach https://hooks.example/T000/hush-hush")


@pytest.mark.parametrize(
    ("error", "status", "summary"),
    [
        (RadarError("No feed."), "failed", "No feed."),
        (KeyError("x"), "failed", "KeyError: 'x'"),
        (killswitch.Stopped(), "stopped", str(killswitch.Stopped())),
    ],
)
def test_a_step_that_raises_is_recorded(error, status, summary):
    step = runlog.perform_alone("scan", raising(error))
    assert (step.status, step.summary, Run.objects.get().status) == (status, summary, status)


def test_a_timeout_that_passes_the_except_clauses_is_recorded():
    with pytest.raises(SystemExit):
        runlog.perform_alone("scan", raising(SystemExit()))
    assert (Step.objects.get().summary, Run.objects.get().status) == (runlog.INTERRUPTED, "failed")


def test_a_warning_flags_the_step_once():
    def work(step):
        runlog.flag(step, "Two feeds failed.")
        runlog.flag(step, "Two feeds failed.")
        return runlog.Result("Polled.")

    step = runlog.perform_alone("scan", work)
    assert (step.status, step.warnings) == ("flagged", ["Two feeds failed."])


def test_only_a_run_whose_process_died_is_closed(step):
    def work(live):
        runlog.close_abandoned()
        return runlog.Result(Run.objects.get(pk=live.run_id).status)

    assert runlog.perform_alone("scan", work).summary == "running"
    step.refresh_from_db()
    assert (step.status, step.run.status) == ("failed", "failed")


def test_a_run_that_died_after_its_last_step_is_done(step):
    step.status = "done"
    step.save()
    runlog.close_abandoned()
    assert Run.objects.get().status == "done"


def test_a_failed_job_leaves_a_heartbeat_and_an_event_without_the_secret(settings):
    settings.RADAR_SLACK_WEBHOOK_URL = "https://hooks.example/T000/hush-hush"
    jobs.run(jobs.path_of(leaky_job))
    assert Event.objects.get().message.endswith("ValueError: could not reach [secret]")
    assert Heartbeat.objects.count() == 1
    assert not jobs.in_progress()
