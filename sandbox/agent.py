"""The first process inside a sandbox. It runs Radar's commands, one at a time, and enforces the limits.

Radar passes this source to the sandbox's own Python, so it may use the standard library only. Its standard input and
output are the sandbox's one link with the outside. When it exits, the kernel ends every other process in there and
frees the folder, and it exits as soon as that link closes. So nothing outlives Radar, however Radar dies.
"""

import ctypes
import itertools
import json
import os
import resource
import signal
import socket
import struct
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import IntEnum
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any

HEADER = struct.Struct("!BII")  # The kind of frame, its channel, and the length of what follows.
LARGEST_FRAME = 100_000_000
CHUNK = 256 * 1024
STDIN = 0  # Every other channel is a connection to the download proxy.
PROXY_PORT = 3128
FOLDER = Path("/tmp")
MOST_CORES = 4  # Many programs start a thread for each core, and threads count as processes.
PR_SET_DUMPABLE = 4
KEYCTL = {"x86_64": 250, "aarch64": 219}
KEYCTL_JOIN_SESSION_KEYRING = 1

Frame = IntEnum("Frame", "READY RUN KILL OUT ERR EXIT OVER READ WRITE SIZE FILE DONE OPEN DATA CLOSE SEAL")


def send(stream: IO[bytes], kind: Frame, payload: bytes = b"", channel: int = 0) -> None:
    # One write to a buffered stream is atomic, so threads need no lock.
    stream.write(HEADER.pack(kind, channel, len(payload)) + payload)
    stream.flush()


def frames(stream: IO[bytes]) -> Iterator[tuple[int, bytes, int]]:
    while len(header := stream.read(HEADER.size)) == HEADER.size:
        kind, channel, length = HEADER.unpack(header)
        if length > LARGEST_FRAME:
            return
        yield kind, stream.read(length), channel


def in_background(work: Callable[..., object], *args: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=args, daemon=True)
    thread.start()
    return thread


def confine(limits: dict[str, int]) -> None:
    routes = Path("/proc/net/route").read_text().splitlines()[1:]
    if os.getpid() != 1 or os.getuid() == 0 or routes:
        sys.exit("The sandbox shares its processes or its network with the machine, or runs as root.")
    libc = ctypes.CDLL(None)
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")
    # Packages run as the same user. These keep them from tracing or signalling this process.
    libc.prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if keyctl := KEYCTL.get(os.uname().machine):  # The user's kernel keyring passes through every namespace.
        libc.syscall(keyctl, KEYCTL_JOIN_SESSION_KEYRING, None)
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:MOST_CORES])
    # The watch stops a package and says why. These hold it back between two looks.
    for kind, most in (
        (resource.RLIMIT_NPROC, 2 * limits["processes"]),
        (resource.RLIMIT_DATA, 2 * limits["memory"]),
        (resource.RLIMIT_FSIZE, limits["disk"]),
        (resource.RLIMIT_CORE, 0),
    ):
        with suppress(ValueError):  # The machine's own limit is lower.
            resource.setrlimit(kind, (most, most))


def usage() -> dict[str, float]:
    tasks = pages = 0
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, IndexError):  # It may end at any moment, which a pattern for its file would trip on.
            fields = (process / "stat").read_bytes().rpartition(b")")[2].split()
            tasks, pages = tasks + int(fields[17]), pages + int(fields[21])
    disk = os.statvfs(FOLDER)
    # An empty file takes memory too. The margin is for programs that give up just short of a full disk.
    used = (disk.f_blocks - disk.f_bfree + disk.f_files - disk.f_ffree) * disk.f_frsize * 1.05
    return {"processes": tasks - threading.active_count(), "memory": pages * resource.getpagesize(), "disk": used}


class Agent:
    def __init__(self, limits: dict[str, int]) -> None:
        self.limits, self.link = limits, sys.stdout.buffer
        self.inboxes: dict[int, SimpleQueue[bytes]] = {}
        self.proxy = socket.create_server(("127.0.0.1", PROXY_PORT))

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            os.kill(-1, signal.SIGKILL)  # Every process in the sandbox but this one.

    def enforce(self) -> None:
        for name, used in usage().items():
            if used > self.limits[name]:
                send(self.link, Frame.OVER, name.encode())
                os._exit(1)

    def watch(self) -> None:
        deadline = time.monotonic() + self.limits["seconds"]
        try:
            while time.monotonic() < deadline:
                time.sleep(0.1)
                self.enforce()
        finally:
            os._exit(1)

    def forward(self, source: int, kind: Frame, channel: int = 0) -> None:
        with suppress(OSError):
            while data := os.read(source, CHUNK):
                send(self.link, kind, data, channel)

    def deliver(self, inbox: SimpleQueue[bytes], write: Callable[[bytes], object], end: Callable[[], object]) -> None:
        with suppress(OSError):
            for data in iter(inbox.get, b""):
                write(data)
            end()

    def relay(self, client: socket.socket, channel: int) -> None:
        inbox = self.inboxes[channel] = SimpleQueue()
        send(self.link, Frame.OPEN, channel=channel)
        with client:
            replies = in_background(self.deliver, inbox, client.sendall, lambda: client.shutdown(socket.SHUT_RDWR))
            self.forward(client.fileno(), Frame.DATA, channel)
            send(self.link, Frame.CLOSE, channel=channel)
            self.inboxes.pop(channel).put(b"")
            replies.join()

    def accept(self) -> None:
        with suppress(OSError):
            for channel in itertools.count(STDIN + 1):
                client, _ = self.proxy.accept()
                client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                in_background(self.relay, client, channel)

    def run(self, command: dict[str, Any], inbox: SimpleQueue[bytes]) -> None:
        pipe = subprocess.PIPE
        try:
            child = subprocess.Popen(**command, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe)
        except OSError as error:
            send(self.link, Frame.ERR, f"{command['args'][0]}: {error.strerror}\n".encode())
            send(self.link, Frame.EXIT, b"127")
            return
        assert child.stdin and child.stdout and child.stderr  # noqa: PT018
        in_background(self.deliver, inbox, child.stdin.write, child.stdin.close)
        outputs = [(child.stdout.fileno(), Frame.OUT), (child.stderr.fileno(), Frame.ERR)]
        readers = [in_background(self.forward, *output) for output in outputs]
        while (ended := os.wait())[0] != child.pid:  # Orphans become this process's children too.
            pass
        child.returncode = os.waitstatus_to_exitcode(ended[1])
        self.enforce()
        self.kill()
        with suppress(ChildProcessError):
            while os.wait():
                pass
        for reader in readers:
            reader.join()
        inbox.put(b"")
        send(self.link, Frame.EXIT, str(child.returncode).encode())

    def read(self, pattern: str, most: int) -> None:
        for path in sorted(FOLDER.glob(pattern)):
            with suppress(OSError):
                if path.is_file() and (most := most - path.stat().st_size) >= 0:
                    send(self.link, Frame.FILE, os.fsencode(path) + b"\0" + path.read_bytes())
        send(self.link, Frame.DONE)

    def measure(self, folder: str) -> None:
        size = 0
        for parent, _, names in os.walk(folder):
            with suppress(OSError):
                size += sum(Path(parent, name).lstat().st_size for name in names)
        send(self.link, Frame.DONE, str(size).encode())

    def write(self, name: bytes, content: bytes) -> None:
        path = FOLDER / name.decode()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)

    def obey(self, kind: int, payload: bytes, channel: int) -> None:
        if kind == Frame.RUN:
            self.inboxes[STDIN] = SimpleQueue()
            in_background(self.run, json.loads(payload), self.inboxes[STDIN])
        elif kind in (Frame.DATA, Frame.CLOSE) and (inbox := self.inboxes.get(channel)):
            inbox.put(payload)
        elif kind == Frame.KILL:
            self.kill()
        elif kind == Frame.READ:
            self.read(*json.loads(payload))
        elif kind == Frame.WRITE:
            self.write(*payload.split(b"\0", 1))
        elif kind == Frame.SIZE:
            self.measure(payload.decode())
        elif kind == Frame.SEAL:
            self.proxy.shutdown(socket.SHUT_RDWR)
            self.proxy.close()


def main(limits: dict[str, int]) -> None:
    confine(limits)
    agent = Agent(limits)
    in_background(agent.watch)
    in_background(agent.accept)
    send(agent.link, Frame.READY)
    for frame in frames(sys.stdin.buffer):
        agent.obey(*frame)
    os._exit(0)


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
