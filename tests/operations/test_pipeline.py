import pytest

from radar_site.console import pipeline
from radar_site.core import killswitch, leases
from radar_site.core.errors import RadarError
from radar_site.core.models import Run

CYCLE = ["scan", "triage", "sandbox", "write", "digest"]


def test_a_cycle_runs_its_steps_in_order(steps, command):
    assert command("now").stdout.startswith(f"{Run.objects.get()}: done.")
    assert steps == CYCLE


def test_only_runs_the_named_steps_in_the_pipelines_order(steps, command):
    command("now", "--only", "digest, Scan")
    assert steps == ["scan", "digest"]


def test_an_unknown_step_is_refused_by_name(steps, command):
    result = command("now", "--only", "scan,wirte")
    assert (result.exit_code, steps) == (2, [])
    assert "no step 'wirte'" in result.stderr


def test_a_failed_optional_step_flags_the_run_and_the_digest_is_still_made(steps):
    steps.errors["sandbox"] = OSError("no room")
    assert pipeline.run_now().status == "flagged"
    assert steps == CYCLE


@pytest.mark.parametrize("error", [OSError("no room"), killswitch.Stopped()])
def test_a_run_that_ended_early_resumes_from_that_step(steps, command, error):
    steps.errors["triage"] = error
    with pytest.raises(RadarError, match=r"at triage: .* --resume"):
        command("now")
    command("now", "--resume", Run.objects.get().pk)
    assert steps == ["scan", "triage", *CYCLE[1:]]
    assert Run.objects.get().status == "done"


def test_a_finished_run_is_not_resumed(steps):
    with pytest.raises(RadarError, match="nothing to resume"):
        pipeline.resume_now(pipeline.run_now())


def test_two_cycles_never_overlap(steps, jobs):
    with leases.held(pipeline.CYCLE_LEASE):
        with pytest.raises(leases.Busy):
            pipeline.run_now()
        pipeline.request_cycle()
        jobs.run()
    assert steps == []


def test_asking_twice_queues_one_cycle(steps, jobs):
    assert pipeline.request_cycle() == pipeline.request_cycle()
    jobs.run()
    assert steps == CYCLE


def test_a_scan_that_found_nothing_is_not_followed_by_triage(steps):
    pipeline.scan_and_triage()
    assert steps == ["scan"]
