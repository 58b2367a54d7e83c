"""A package that misbehaves is stopped, and nothing of it is left. Each one here also stops by itself."""

import subprocess
import threading
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from radar_site.core import killswitch, limits
from sandbox import agent, cleanup, probes
from sandbox.models import SandboxRun
from sandbox.trial import try_target
from tests.program import PROGRAM, Radar, wait_until
from tests.sandbox.daemons import HANGS, daemons, with_a_daemon

# Each lowers one limit only, so that no other can be reached first.
MISDEEDS = {
    "64 processes": ({"TRIAL_PROCESSES": 64}, "for _ in range(80): subprocess.Popen(['sleep', '200'])"),
    "20 MB of disk": (
        {"TRIAL_DISK_BYTES": 20 * limits.MB},
        "for n in range(30): open(f'/tmp/{n}', 'wb').write(bytes(1_000_000))",
    ),
    "300 MB of memory": ({"TRIAL_MEMORY_BYTES": 300 * limits.MB}, "held = b'x' * 320_000_000"),
    "more than 1 MB": ({}, "for _ in range(3000): print('x' * 1000)"),
}


def containers(backend):
    listing = ["podman", "ps", "--all", "--no-trunc", "--filter=label=radar.trial", "--format={{.ID}}"]
    return set(subprocess.check_output(listing, text=True).split()) if backend == "container" else set()


@pytest.mark.parametrize("limit", MISDEEDS)
def test_a_package_past_a_limit_is_stopped_and_cleaned_up(backend, registry, monkeypatch, mark, limit):
    lowered, misdeed = MISDEEDS[limit]
    for name, most in lowered.items():
        monkeypatch.setattr(limits, name, most)
    run = try_target(registry.pypi("kiln", with_a_daemon(mark, f"{misdeed}\n{HANGS}")))
    assert (run.verdict, daemons(mark)) == ("not_tested", [])
    assert run.reason.startswith("It was stopped")
    assert limit in run.reason
    assert "import_module" in run.output
    assert len(run.output) < 11_000


def test_a_build_that_hangs_is_killed_when_the_time_is_up(backend, registry, skip_ahead, mark):
    skip_ahead(limits.TRIAL_SECONDS)
    run = try_target(registry.pypi("kiln", build=with_a_daemon(mark)))
    assert (run.verdict, daemons(mark)) == ("not_tested", [])
    assert run.reason == "It was stopped when the time for its trial ran out."
    assert run.seconds >= limits.TRIAL_SECONDS


def test_a_command_that_hangs_is_given_up_on(backend, registry, skip_ahead, mark):
    skip_ahead(probes.PATIENCE)
    run = try_target(registry.pypi("kiln", with_a_daemon(mark), commands=["kiln"]))
    assert (run.verdict, daemons(mark)) == ("not_tested", [])
    assert "without an answer" in run.reason


def test_a_process_that_ends_as_it_is_counted_does_not_end_the_watch(monkeypatch):
    def gone(real):
        def look(path, **options):
            if path.match("/proc/*/stat"):
                raise ProcessLookupError
            return real(path, **options)

        return look

    for name in ("stat", "read_bytes"):
        monkeypatch.setattr(Path, name, gone(getattr(Path, name)))
    assert agent.usage()["memory"] == 0


def test_output_just_within_the_limit_does_not_stall_its_diagnosis(bubblewrap, registry):
    code = "print('a' + '\\n' * 300_000 + 'b'); raise SystemExit(0)"
    assert try_target(registry.pypi("kiln-mcp", code, commands=["kiln-mcp"])).verdict == "not_tested"


def test_a_trial_that_works_leaves_no_process_or_file_for_the_next(backend, registry, mark):
    code = with_a_daemon(mark, f"open('/tmp/{mark}', 'x')")
    assert [try_target(registry.pypi(name, code)).verdict for name in ("kiln", "loom")] == ["worked", "worked"]
    assert not daemons(mark)


def test_the_kill_switch_ends_a_trial_midway(backend, registry, mark):
    stopper = threading.Thread(target=lambda: wait_until(lambda: daemons(mark)) and killswitch.stop_file().touch())
    stopper.start()
    with pytest.raises(killswitch.Stopped):
        try_target(registry.pypi("kiln", with_a_daemon(mark)))
    stopper.join()
    assert not daemons(mark)
    assert not SandboxRun.objects.exists()


def test_nothing_outlives_a_radar_that_is_killed(backend, registry, settings, tmp_path, mark):
    names = ["RADAR_SANDBOX", "RADAR_SANDBOX_IMAGE", "RADAR_PYPI_URL", "RADAR_OSV_API_URL"]
    radar = Radar(tmp_path / "killed", **{name: getattr(settings, name) for name in names})
    before = containers(backend)
    target = registry.pypi("kiln", with_a_daemon(mark))
    with subprocess.Popen([PROGRAM, "try", target], env=radar.env) as process:
        wait_until(lambda: daemons(mark))
        started = containers(backend) - before
        for victim in [process, *psutil.Process(process.pid).children()]:
            with suppress(psutil.NoSuchProcess):  # It may have gone with Radar already.
                victim.kill()
    assert bool(started) == (backend == "container")
    wait_until(lambda: not daemons(mark) and not started & containers(backend))


def test_a_sweep_removes_only_radars_own_stopped_containers(container, settings, monkeypatch, mark):
    monkeypatch.setattr("sandbox.backends.container.LABEL", mark)

    def create(*options):
        command = ["podman", "create", "--network=none", *options, settings.RADAR_SANDBOX_IMAGE, "true"]
        return subprocess.check_output(command, text=True).strip()

    def left_by_a_sweep():
        cleanup.sweep()
        left = subprocess.check_output(["podman", "ps", "--all", "--no-trunc", "--quiet"], text=True)
        return {ours, theirs} & set(left.split())

    ours, theirs = create(f"--label={mark}"), create()
    while_new = left_by_a_sweep()
    # A cut-off in the future: engines round it down to a second, so a short age could still spare them.
    monkeypatch.setattr("sandbox.backends.container.STALE_AFTER", "-1m")
    once_stale = left_by_a_sweep()
    subprocess.run(["podman", "rm", "--ignore", ours, theirs], check=True)
    assert (while_new, once_stale) == ({ours, theirs}, {theirs})
