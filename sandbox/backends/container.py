"""Isolation in a Podman or Docker container. Nothing is mounted, so it also works through a virtual machine."""

import shlex
import shutil
import subprocess
from contextlib import suppress
from functools import partial
from pathlib import Path

from django.conf import settings

from sandbox.box import NOBODY, SHARED_MEMORY, Backend

IMAGE = "radar-sandbox"
LABEL = "radar.trial"
STALE_AFTER = "10m"
OPEN_FILES = 4096
CONTAINERFILE = Path(__file__).parents[1] / "Containerfile"
# Left to itself Podman adds writable folders of any size, the user's proxy settings and the machine's hosts file.
PODMAN = ["--read-only-tmpfs=false", "--http-proxy=false", "--no-hosts", "--image-volume=ignore"]
# Podman's usual runtime, crun, fails on machines with both versions of cgroups.
ENGINES = [(["podman"], PODMAN), (["podman", "--runtime", "runc"], PODMAN), (["docker"], [])]


def _image() -> str:
    return settings.RADAR_SANDBOX_IMAGE or IMAGE


def _installed() -> list[str]:
    return [program for program in ("podman", "docker") if shutil.which(program)]


def _isolate(engine: list[str], extra: list[str], command: list[str], limits: dict[str, int]) -> list[str]:
    memory = limits["memory"] + limits["disk"]  # The engine counts the folder as memory.
    processes = 2 * limits["processes"]  # Above the agent's own limit, at which it can say what went wrong.
    return [
        *(*engine, "run", "--rm", "--interactive", "--pull=never", "--log-driver=none", f"--label={LABEL}"),
        *("--network=none", f"--user={NOBODY}:{NOBODY}", "--cap-drop=ALL", "--security-opt=no-new-privileges"),
        *("--read-only", f"--tmpfs=/tmp:rw,exec,mode=1777,size={limits['disk']}", f"--shm-size={SHARED_MEMORY}"),
        *(f"--memory={memory}", f"--memory-swap={memory}", f"--pids-limit={processes}"),
        # As root, an engine would ask for far higher limits than these, which some machines refuse.
        *(f"--ulimit=nproc={processes}", f"--ulimit=nofile={OPEN_FILES}"),
        *(*extra, "--hostname=sandbox", "--init=false", f"--entrypoint={command[0]}", _image(), *command[1:]),
    ]


def candidates() -> list[Backend]:
    usable = [(engine, extra) for engine, extra in ENGINES if engine[0] in _installed()]
    return [Backend(engine[0], partial(_isolate, engine, extra)) for engine, extra in usable]


def advice() -> str:
    engine = next(iter(_installed()), "")
    build = shlex.join(
        [engine or "podman", "build", "-t", _image(), "-f", str(CONTAINERFILE), str(CONTAINERFILE.parent)]
    )
    first = f"Make sure that {engine} is running" if engine else "Install Podman or Docker"
    return f"{first}, and build the image for trials once: `{build}`."


def remove_stopped(engine: str) -> None:
    """Not the newest: another worker's container is also not running yet for a moment."""
    prune = [engine, "container", "prune", "--force", f"--filter=label={LABEL}", f"--filter=until={STALE_AFTER}"]
    with suppress(OSError, subprocess.SubprocessError):
        subprocess.run(prune, stdin=subprocess.DEVNULL, capture_output=True, timeout=60)
