"""One running sandbox, seen from Radar's side. It is the same for every back end."""

import json
import subprocess
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty, SimpleQueue

import psutil

from radar_site.core import killswitch, limits
from radar_site.core.text import one_line
from sandbox import agent
from sandbox.agent import Frame
from sandbox.errors import NotTested
from sandbox.gate import Gate
from sandbox.transcript import Transcript, as_text

NOBODY = 65534
TOOLS = "/opt/radar/bin"
HOME = "/tmp/home"
PATH = f"{TOOLS}:/usr/local/bin:/usr/bin:/bin"
ENVIRONMENT = {"HOME": HOME, "PATH": PATH, "USER": "nobody", "LANG": "C.UTF-8", "TERM": "dumb", "NO_COLOR": "1"}
# Programs fail in odd ways when they can't look up their own user or localhost. An image brings its own.
ETC = {"passwd": f"nobody:x:{NOBODY}:{NOBODY}::{HOME}:/bin/sh\n", "hosts": "127.0.0.1 localhost sandbox\n"}
PROXY = f"http://127.0.0.1:{agent.PROXY_PORT}"
SHARED_MEMORY = 16 * limits.MB
GRACE_SECONDS = 10


@dataclass(frozen=True)
class Backend:
    name: str
    # Wraps a command so that it runs isolated, under the limits that it is given.
    isolate: Callable[[list[str], dict[str, int]], list[str]]
    environment: Mapping[str, str] | None = None  # For the wrapper itself. None passes Radar's own.


@dataclass
class Job:
    """A command in the sandbox. `code` stays None while it runs, and if it has to be stopped."""

    stdout: bytearray = field(default_factory=bytearray)
    stderr: bytearray = field(default_factory=bytearray)
    code: int | None = None
    remark: str = ""

    @property
    def output(self) -> str:
        return "\n".join(filter(None, [as_text(self.stdout).rstrip(), as_text(self.stderr).rstrip(), self.remark]))


def _allowance(seconds: float) -> dict[str, int]:
    share = psutil.virtual_memory().total // 4  # The folder is in memory too, and a small machine must stay usable.
    return {
        "seconds": int(seconds) + GRACE_SECONDS,
        "memory": min(limits.TRIAL_MEMORY_BYTES, share),
        "disk": min(limits.TRIAL_DISK_BYTES, share),
        "processes": limits.TRIAL_PROCESSES,
    }


class Box:
    """Downloads come first. The first `run` or `start` closes the way to the registry for good."""

    def __init__(self, backend: Backend, deadline: float, transcript: Transcript, registry: Iterable[str] = ()) -> None:
        self._deadline, self._transcript = deadline, transcript
        self._allowance = _allowance(deadline - time.monotonic())
        self._frames: SimpleQueue[tuple[int, bytes] | None] = SimpleQueue()
        self._looked_at = 0.0
        self.gate = Gate(registry, self._send)
        inside = ["python3", "-ISc", Path(agent.__file__).read_text(), json.dumps(self._allowance)]
        pipe = subprocess.PIPE
        try:
            argv = backend.isolate(inside, self._allowance)
            self._process = subprocess.Popen(
                argv, env=backend.environment, cwd="/", stdin=pipe, stdout=pipe, stderr=pipe
            )
        except OSError as error:
            raise NotTested(f"The sandbox did not start: {error.strerror}.") from error
        self._listener = agent.in_background(self._listen)

    def __enter__(self) -> "Box":
        try:
            self._receive(self._deadline, stoppable=False)  # The self-test works while Radar is stopped.
            self.write(f"{HOME}/.keep", b"")
            for name, text in ETC.items():
                self.write(f"/tmp/etc/{name}", text.encode())
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self.gate.close()
        hammer = threading.Timer(GRACE_SECONDS, self._process.kill)
        hammer.start()
        # Leaving the block closes the link, which ends the agent, and waits.
        with suppress(OSError), self._process as process:
            assert process.stdin
            with suppress(OSError):
                process.stdin.close()
            self._listener.join(GRACE_SECONDS)
        hammer.cancel()

    def _listen(self) -> None:
        assert self._process.stdout
        for kind, payload, channel in agent.frames(self._process.stdout):
            if kind in (Frame.OPEN, Frame.DATA, Frame.CLOSE):
                self.gate.handle(kind, payload, channel)
            else:
                self._frames.put((kind, payload))
        self._frames.put(None)

    def _send(self, kind: Frame, payload: bytes = b"", channel: int = agent.STDIN) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):  # If the sandbox has gone, `_receive` will say so.
            agent.send(self._process.stdin, kind, payload, channel)

    def _receive(self, until: float, *, stoppable: bool = True) -> tuple[int, bytes] | None:
        while (now := time.monotonic()) < self._deadline:
            if stoppable and now - self._looked_at > 0.5:
                self._looked_at = now
                killswitch.check()
            if now >= until:
                return None
            with suppress(Empty):
                if (frame := self._frames.get(timeout=0.1)) is None:
                    raise self._ended()
                if frame[0] == Frame.OVER:
                    raise self._over(frame[1].decode())
                return frame
        raise NotTested("It was stopped when the time for its trial ran out.")

    def _ended(self) -> NotTested:
        assert self._process.stderr
        lines = as_text(self._process.stderr.read(10_000)).splitlines()
        last_words = next((line for line in reversed(lines) if line.strip() and "--help" not in line), "")
        return NotTested(f"The sandbox ended unexpectedly: {one_line(last_words).rstrip('.') or 'it was killed'}.")

    def _over(self, limit: str) -> NotTested:
        most = self._allowance[limit]
        amount = f"{most} processes" if limit == "processes" else f"{most // limits.MB:,} MB of {limit}"
        return NotTested(f"It was stopped for using more than {amount}.")

    def write(self, path: str, content: bytes) -> None:
        self._send(Frame.WRITE, path.encode() + b"\0" + content)

    def read(self, pattern: str, most: int = 20 * limits.MB) -> dict[str, bytes]:
        """The files that match a pattern under /tmp, by path, as far as they fit in `most` bytes."""
        self._send(Frame.READ, json.dumps([pattern.removeprefix("/tmp/"), most]).encode())
        files = {}
        while (frame := self._receive(self._deadline)) and frame[0] == Frame.FILE:
            path, _, content = frame[1].partition(b"\0")
            files[path.decode(errors="replace")] = content
        return files

    def size(self, folder: str) -> int | None:
        self._send(Frame.SIZE, folder.encode())
        return int(frame[1]) if (frame := self._receive(self._deadline)) else None

    def tell(self, line: bytes) -> None:
        self._send(Frame.DATA, line)

    def follow(self, job: Job, until: float) -> bool:
        """Wait for the job's next output. False if it has ended, or has been silent until the given time."""
        if job.code is not None or not (frame := self._receive(until)):
            return False
        kind, payload = frame
        if kind == Frame.EXIT:
            job.code = int(payload)
            return False
        self._transcript.count(payload)
        (job.stdout if kind == Frame.OUT else job.stderr).extend(payload)
        return True

    @contextmanager
    def _job(self, argv: Sequence[str], env: Mapping[str, str]) -> Iterator[Job]:
        job = Job()
        self._send(Frame.RUN, json.dumps({"args": argv, "env": {**ENVIRONMENT, **env}, "cwd": HOME}).encode())
        try:
            yield job
            if job.code is None:
                self._send(Frame.KILL)
                while self.follow(job, self._deadline):
                    pass
                job.code = None
        finally:
            self._transcript.add(argv, job.output)

    @contextmanager
    def start(self, argv: Sequence[str], env: Mapping[str, str]) -> Iterator[Job]:
        """Run package code for the length of the block, to talk to with `tell` and `follow`."""
        if self.gate.is_open:
            self.gate.close()
            self._send(Frame.SEAL)
        with self._job(argv, env) as job:
            yield job

    def _finish(self, job: Job, seconds: float) -> Job:
        self._send(Frame.CLOSE)
        until = time.monotonic() + seconds
        while self.follow(job, until):
            pass
        return job

    def run(self, argv: Sequence[str], env: Mapping[str, str], seconds: float = limits.TRIAL_SECONDS) -> Job:
        """Run package code with no input."""
        with self.start(argv, env) as job:
            return self._finish(job, seconds)

    def download(self, argv: Sequence[str], env: Mapping[str, str]) -> Job:
        """Run one of Radar's own commands, which can reach the registry and so must run no package code."""
        if not self.gate.is_open:
            raise RuntimeError("Package code has run in this sandbox, so it may download nothing more.")
        self.gate.trouble = ""
        with self._job(argv, {**env, "HTTP_PROXY": PROXY, "HTTPS_PROXY": PROXY}) as job:
            return self._finish(job, limits.TRIAL_SECONDS)
