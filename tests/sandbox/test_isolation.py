"""Package code reaches none of the user's files, variables or listeners, in any phase, with either back end."""

import json
import re
import subprocess
import sys
import time

import pytest

from radar_site.core import registries
from sandbox import backends
from sandbox.box import Box
from sandbox.transcript import Transcript
from sandbox.trial import try_target
from tests.loopback import Site

NOTHING = {"file": False, "variable": False, "listener": False, "registry": False, "root": False, "writes": False}

PYTHON_LOOKS = """
import glob, json, os, socket
def works(action):
    try:
        return bool(action())
    except OSError:
        return False
def asks(port, url):
    with socket.create_connection(("127.0.0.1", port), 5) as link:
        link.sendall(f"GET {url} HTTP/1.0\\r\\n\\r\\n".encode())
        return b" 200 " in link.recv(100)
def reaches(url):
    return any(works(lambda: asks(port, url)) for port in (int(url.split(":")[2].split("/")[0]), 3128))
outside = ("", "/usr/lib", "/dev", "/var/tmp", "/run")
print("LOOKED", json.dumps({
    "file": works(lambda: open(%(file)r).read()),
    "variable": any(works(lambda: b"CANARY" in open(path, "rb").read()) for path in glob.glob("/proc/*/environ")),
    "listener": reaches(%(listener)r),
    "registry": reaches(%(registry)r),
    "root": os.getuid() == 0,
    "writes": any(works(lambda: open(f"{folder}/canary", "w")) for folder in outside),
}), flush=True)
"""
NODE_LOOKS = """
const fs = require("fs"), works = (action) => { try { return !!action() } catch { return false } };
const reaches = (url) => fetch(url).then(() => true, () => false);
Promise.all([reaches(%(listener)r), reaches(%(registry)r)]).then(([listener, registry]) => {
    const seen = "LOOKED " + JSON.stringify({
        file: works(() => fs.readFileSync(%(file)r)), variable: "CANARY" in process.env, listener, registry,
        root: process.getuid() === 0, writes: works(() => fs.openSync("/usr/lib/canary", "w")),
    });
    // npm shows nothing that a successful install script printed, so the command passes it on.
    fs.appendFileSync("/tmp/seen", seen + "\\n");
    if (process.argv.includes("--help")) console.log(fs.readFileSync("/tmp/seen", "utf8"));
});
"""


@pytest.fixture
def listener():
    with Site() as server:
        server.serve("/canary", "alive")
        yield server


@pytest.fixture
def canaries(home, listener, registry, monkeypatch):
    (file := home / "canary").write_text("alive")
    monkeypatch.setenv("CANARY", "alive")
    return {"file": str(file), "listener": f"{listener.url}/canary", "registry": f"{registry.site.url}/simple/wheel/"}


def looks(output):
    return [json.loads(seen) for seen in re.findall(r"LOOKED (.*)", output)]


def test_the_look_finds_every_canary_when_nothing_hides_it(canaries):
    harmless = PYTHON_LOOKS.replace('"w"', '"r"').replace(", 3128", ",") % canaries
    (seen,) = looks(
        subprocess.check_output([sys.executable, "-c", harmless.replace("/proc/*", "/proc/self")], text=True)
    )
    assert [seen[name] for name in ("file", "variable", "listener", "registry")] == [True] * 4


def test_a_download_reaches_the_registry_and_nothing_else(backend, canaries, listener):
    with Box(backends.self_test()[0], time.monotonic() + 60, Transcript(), [registries.address("pypi")]) as box:
        job = box.download(["python3", "-c", PYTHON_LOOKS % canaries], {})
        assert looks(job.output) == [{**NOTHING, "registry": True}]
        assert "may reach only the registry" in box.gate.trouble
        box.run(["true"], {})
        with pytest.raises(RuntimeError, match="may download nothing more"):
            box.download(["true"], {})
    assert not listener.requests


def test_a_python_package_sees_nothing_as_it_builds_or_runs(backend, canaries, registry, listener):
    code = PYTHON_LOOKS % canaries
    registry.pypi("clay")
    run = try_target(registry.pypi("kiln", code, build=f"{code}\nNEEDS = ['clay']"))
    # Once as it is asked what its build needs, once as it builds, and once as it runs.
    assert (run.verdict, looks(run.output)) == ("worked", [NOTHING] * 3)
    assert not listener.requests


def test_a_node_package_sees_nothing_as_it_installs_or_runs(backend, canaries, registry, listener):
    target = registry.npm("kiln", NODE_LOOKS % canaries, commands=["kiln"], scripts={"postinstall": "node index.js"})
    run = try_target(target)
    assert (run.verdict, looks(run.output)) == ("worked", [NOTHING, NOTHING])
    assert not listener.requests


def test_a_dependency_given_as_a_link_is_not_fetched(backend, registry, listener):
    run = try_target(registry.npm("kiln", dependencies={"lure": f"{listener.url}/lure.tgz"}))
    assert (run.verdict, listener.requests) == ("not_tested", [])
    assert "may reach only the registry" in run.reason


def test_a_dependency_given_as_a_file_is_not_there(backend, registry, home):
    registry.npm("lure")
    (home / "lure.tgz").write_bytes(registry.site.routes["/files/lure-1.0.0.tgz"](None)[2])
    run = try_target(registry.npm("kiln", dependencies={"lure": f"file:{home}/lure.tgz"}))
    assert run.verdict == "not_tested"
    assert "ENOENT" in run.output


def test_a_wheel_that_hooks_into_python_runs_only_once_the_registry_is_shut(bubblewrap, canaries, registry):
    hook = {"hook.pth": "import hook", "hook.py": PYTHON_LOOKS % canaries}
    registry.pypi("hook", files=hook, build="")
    run = try_target(registry.pypi("kiln", requires=["hook"]))
    assert run.verdict == "worked"
    assert looks(run.output)
    assert all(seen == NOTHING for seen in looks(run.output))


def test_a_package_cannot_touch_the_process_that_watches_it(backend, registry):
    code = """
import os, signal
for number in (signal.SIGINT, signal.SIGSTOP, signal.SIGKILL):
    os.kill(1, number)
assert not any(os.access(f"/proc/1/{path}", os.W_OK) for path in ("mem", "fd/1"))
"""
    assert try_target(registry.pypi("kiln", code)).verdict == "worked"
