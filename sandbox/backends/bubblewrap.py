"""Isolation with Linux namespaces. The sandbox borrows this machine's programs, read-only, and sees nothing else."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from uv import find_uv_bin

from sandbox.box import ETC, NOBODY, PATH, SHARED_MEMORY, TOOLS, Backend

# Not all of /usr: people keep their own files in /usr/local and /usr/src.
SYSTEM = [f"/usr/{name}" for name in ("bin", "sbin", "lib", "lib64", "libexec", "include", "share")]
SYSTEM += ["/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"]
APPARMOR = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")


def _node() -> Path | None:
    if not (found := shutil.which("node")):
        return None
    node = Path(found).resolve()
    if node.name != "node" or node.parent.name == "shims":  # A version manager's stand-in.
        with suppress(OSError, subprocess.SubprocessError):
            return Path(subprocess.check_output([found, "-p", "process.execPath"], text=True, timeout=30).strip())
    return node


def _folders(program: Path, own: str) -> list[Path]:
    """A runtime's libraries and headers. Not its `etc`, which may hold a login."""
    prefix = program.parents[1]
    shared_with_the_user = prefix in (Path.home(), Path.home() / ".local")
    return [prefix / name / (own if shared_with_the_user else "") for name in ("lib", "include")]


def _runtimes() -> tuple[dict[str, Path], list[Path]]:
    """The programs that recipes call, and the folders that those need."""
    python = Path(sys.base_prefix, "bin", f"python3.{sys.version_info.minor}").resolve()
    programs = {"python3": python, "uv": Path(find_uv_bin()).resolve()}
    folders = _folders(python, python.name)
    if node := _node():
        programs["node"] = node
        folders += _folders(node, "node")
        if npm := shutil.which("npm", path=node.parent) or shutil.which("npm"):
            programs["npm"] = Path(npm).resolve()
            folders += [folder for folder in programs["npm"].parents if folder.name == "npm"][:1]
    return programs, folders


def _mounts(borrowed: list[Path]) -> list[str]:
    options: list[str] = []
    shown: list[Path] = []
    for path in [*map(Path, SYSTEM), *borrowed]:
        if path.is_symlink() and path.parent == Path("/"):
            options += ["--symlink", str(path.readlink()), str(path)]
        elif path.exists() and not any(map(path.is_relative_to, shown)):
            # Without --dir, the folders above it would be made for their owner alone.
            options += ["--dir", str(path.parent), "--ro-bind", str(path), str(path)]
            shown.append(path)
    if any(map((home := settings.RADAR_HOME.resolve()).is_relative_to, shown)):
        options += ["--tmpfs", str(home), "--remount-ro", str(home)]
    return options


def _without_root(bwrap: str, mounts: list[str]) -> list[str]:
    """Root would stay root behind the user namespace, able to read root's files and exempt from the process limit.

    An outer sandbox first puts the borrowed folders where `nobody` can reach them, as they may be under /root.
    """
    outer = [bwrap, "--die-with-parent", "--dir", "/tmp", *mounts, "--bind", "/proc", "/proc", "--dev", "/dev"]
    return [*outer, "setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]


def _isolate(command: list[str], limits: dict[str, int]) -> list[str]:
    bwrap = str(Path(shutil.which("bwrap") or "bwrap").resolve())
    programs, folders = _runtimes()
    mounts = _mounts([*folders, *programs.values(), Path(bwrap)])
    options = [
        *("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL", "--hostname", "sandbox"),
        *("--uid", str(NOBODY), "--gid", str(NOBODY), "--as-pid-1", "--die-with-parent", "--new-session"),
        *("--proc", "/proc", "--dev", "/dev", "--size", str(SHARED_MEMORY), "--tmpfs", "/dev/shm"),
        *("--size", str(limits["disk"]), "--tmpfs", "/tmp", *mounts),
    ]
    for name, path in programs.items():
        options += ["--symlink", str(path), f"{TOOLS}/{name}"]
    for name in ETC:
        options += ["--symlink", f"/tmp/etc/{name}", f"/etc/{name}"]
    options += ["--remount-ro", "/dev", "--remount-ro", "/"]
    return [*(_without_root(bwrap, mounts) if os.geteuid() == 0 else []), bwrap, *options, *command]


def candidates() -> list[Backend]:
    # bubblewrap's own environment can be read from inside, so it gets none of Radar's.
    return [Backend("bubblewrap", _isolate, {"PATH": PATH})] if shutil.which("bwrap") else []


def advice() -> str:
    if sys.platform != "linux":
        return ""
    if not shutil.which("bwrap"):
        return "Install bubblewrap: `sudo apt install bubblewrap`, or `sudo dnf install bubblewrap`."
    if APPARMOR.exists() and APPARMOR.read_text().strip() == "1":
        return (
            "AppArmor may be blocking bubblewrap. Give it a profile: `sudo apt install apparmor-profiles && "
            "sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && "
            "sudo systemctl reload apparmor`."
        )
    return "bubblewrap must be version 0.8 or later, on a machine that allows user namespaces."
