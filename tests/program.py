"""The installed `radar` program, driven from outside as a user drives it."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil

from tests.loopback import free_port

PROGRAM = Path(sys.executable).with_name("radar")
PATIENCE = 180  # Seconds. Only a failing test waits this long, so it can suit the busiest machine.


def wait_until(holds, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError, ProcessLookupError, psutil.NoSuchProcess):
            if result := holds():
                return result
        time.sleep(0.1)
    raise TimeoutError(f"still not so after {seconds} s")


class Radar:
    def __init__(self, home, **settings):
        self.home = home
        self.env = {**os.environ, "RADAR_HOME": str(home), "RADAR_DATABASE_URL": "", **settings}

    def run(self, *args, check=True, input=""):
        done = subprocess.run([PROGRAM, *map(str, args)], env=self.env, input=input, capture_output=True, text=True)
        assert not (check and done.returncode), done.stderr
        return done

    @contextmanager
    def started(self, *args):
        """A long-running command. Its output goes to `self.log`, and it is told to stop after the block."""
        self.log = self.home.with_suffix(".log")
        with self.log.open("a") as log:
            process = subprocess.Popen([PROGRAM, *map(str, args)], env=self.env, stdout=log, stderr=log)
        try:
            yield process
        finally:
            process.terminate()
            process.wait(30)

    @contextmanager
    def served(self):
        """`radar serve`, once its workers take jobs. Gives an HTTP client for it; `self.server` is the process."""
        port = free_port()
        browser = httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=PATIENCE)
        with self.started("serve", "--port", port) as self.server, browser:
            wait_until(lambda: browser.get("/healthz").is_success)
            yield browser

    def export(self, what):
        return [json.loads(line) for line in self.run("export", what).stdout.split("\n") if line]
