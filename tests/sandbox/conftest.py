import fcntl
import os
import pwd
import shutil
import time
import uuid
from pathlib import Path
from types import SimpleNamespace

import pytest

from sandbox import backends, probes
from tests.sandbox.daemons import daemons
from tests.sandbox.registry import Registry

# Both are made by .ci/sandbox-image.
TESTER = "radar-tester"
IMAGE = "localhost/radar-sandbox-test"


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """No test waits out a guess, so none need depend on a quick answer to one."""
    monkeypatch.setattr(probes, "SHORT_PATIENCE", probes.PATIENCE)


@pytest.fixture
def mark():
    return f"mark-{uuid.uuid4()}"


@pytest.fixture
def skip_ahead(monkeypatch, mark):
    """Put the trials' clock forward once the marked daemon runs. A short limit could pass before it had begun."""

    def by(seconds):
        begun = False

        def monotonic():
            nonlocal begun
            begun = begun or bool(daemons(mark))
            return time.monotonic() + begun * seconds

        for module in ("sandbox.box", "sandbox.handshake", "sandbox.trial", "stories.trials"):
            monkeypatch.setattr(f"{module}.time", SimpleNamespace(monotonic=monotonic))

    return by


@pytest.fixture
def registry(db, site, settings):
    for service in ("PYPI", "NPM", "OSV_API", "GITHUB_RAW", "HUGGINGFACE", "MCP_REGISTRY"):
        setattr(settings, f"RADAR_{service}_URL", site.url)
    return Registry(site)


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """A folder that is the whole of PATH, so that no test finds a container engine that it did not put there."""
    (folder := tmp_path / "programs").mkdir()
    monkeypatch.setenv("PATH", str(folder))
    return folder


@pytest.fixture
def bubblewrap(settings, needs, db):
    needs("bwrap"), needs("npm")
    settings.RADAR_SANDBOX = "bubblewrap"


@pytest.fixture(scope="session")
def podman_program(needs):
    return Path(needs("podman"))


@pytest.fixture(scope="session")
def podman_script(podman_program):
    """Rootless Podman: when the tests run as root, it runs as an ordinary user."""
    command = f'{podman_program} --runtime runc "$@"'
    if os.geteuid() != 0:
        return f"#!/bin/sh\nPATH=/usr/sbin:/usr/bin exec {command}\n"
    if TESTER not in {user.pw_name for user in pwd.getpwall()}:
        pytest.skip("needs .ci/sandbox-image")
    become = f"{shutil.which('setpriv')} --reuid {TESTER} --regid {TESTER} --clear-groups"
    prelude = f"cd /; unset XDG_RUNTIME_DIR; export PATH=/usr/sbin:/usr/bin HOME=/home/{TESTER}"
    return f"#!/bin/sh\n{prelude}\nexec {become} {command}\n"


@pytest.fixture
def podman_alone(podman_program):
    """One test at a time, across workers: they share a list of containers, and one count towards the process limit."""
    with podman_program.open("rb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@pytest.fixture
def container(settings, podman_script, podman_alone, programs, db):
    (programs / "podman").write_text(podman_script)
    (programs / "podman").chmod(0o755)
    settings.RADAR_SANDBOX, settings.RADAR_SANDBOX_IMAGE = "container", IMAGE
    if os.geteuid() != 0 and not backends.self_test()[0]:
        pytest.skip(f"needs the image {IMAGE}")


@pytest.fixture(params=["bubblewrap", "container"])
def backend(request):
    request.getfixturevalue(request.param)
    return request.param
