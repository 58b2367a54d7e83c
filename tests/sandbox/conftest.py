import os
import pwd
import shutil

import pytest

from sandbox import backends
from tests.sandbox.registry import Registry

# Both are made by .ci/sandbox-image.
TESTER = "radar-tester"
IMAGE = "localhost/radar-sandbox-test"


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
def podman_script(needs):
    """Rootless Podman: when the tests run as root, it runs as an ordinary user."""
    command = f'{needs("podman")} --runtime runc "$@"'
    if os.geteuid() != 0:
        return f"#!/bin/sh\nPATH=/usr/sbin:/usr/bin exec {command}\n"
    if TESTER not in {user.pw_name for user in pwd.getpwall()}:
        pytest.skip("needs .ci/sandbox-image")
    become = f"{shutil.which('setpriv')} --reuid {TESTER} --regid {TESTER} --clear-groups"
    prelude = f"cd /; unset XDG_RUNTIME_DIR; export PATH=/usr/sbin:/usr/bin HOME=/home/{TESTER}"
    return f"#!/bin/sh\n{prelude}\nexec {become} {command}\n"


@pytest.fixture
def container(settings, podman_script, programs, db):
    (programs / "podman").write_text(podman_script)
    (programs / "podman").chmod(0o755)
    settings.RADAR_SANDBOX, settings.RADAR_SANDBOX_IMAGE = "container", IMAGE
    if os.geteuid() != 0 and not backends.self_test()[0]:
        pytest.skip(f"needs the image {IMAGE}")


@pytest.fixture(params=["bubblewrap", "container"])
def backend(request):
    request.getfixturevalue(request.param)
    return request.param
