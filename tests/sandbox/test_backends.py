import time

import pytest

from radar_site.core import killswitch
from sandbox import backends
from sandbox.box import Backend, Box
from sandbox.errors import NotTested
from sandbox.transcript import Transcript
from sandbox.trial import try_target


def test_the_self_test_works_while_radar_is_stopped(bubblewrap):
    killswitch.stop()
    backend, advice = backends.self_test()
    assert (backend.name, advice) == ("bubblewrap", "")


def test_a_container_takes_over_when_bubblewrap_does_not_start(container, programs, settings):
    (programs / "bwrap").write_text("#!/bin/sh\nexit 1")
    (programs / "bwrap").chmod(0o755)
    settings.RADAR_SANDBOX = "auto"
    assert backends.self_test()[0].name == "podman"


def test_dockers_arguments_give_a_working_sandbox(container, programs, registry):
    """Podman stands in for Docker's engine, whose command line it copies."""
    (programs / "podman").rename(programs / "docker")
    run = try_target(registry.pypi("kiln"))
    assert (run.verdict, run.backend) == ("worked", "docker")


def test_a_missing_image_is_not_pulled_and_the_advice_builds_it(container, settings):
    settings.RADAR_SANDBOX_IMAGE = "localhost/radar-absent"
    backend, advice = backends.self_test()
    assert backend is None
    assert "podman build -t localhost/radar-absent" in advice
    assert "image not known" in advice


def test_a_wrapper_that_isolates_nothing_fails_the_self_test(db):
    bare = Backend("bare", lambda command, limits: command)
    with pytest.raises(NotTested, match="ended unexpectedly"), Box(bare, time.monotonic() + 30, Transcript()):
        pytest.fail("It started.")


@pytest.mark.parametrize(("choice", "advice"), [("auto", "Install"), ("off", "switched off"), ("chroot", "must be")])
def test_with_no_back_end_no_package_is_downloaded(programs, settings, registry, choice, advice):
    settings.RADAR_SANDBOX = choice
    assert advice in backends.self_test()[1]
    assert (try_target(registry.pypi("kiln")).verdict, registry.site.requests) == ("not_tested", [])
