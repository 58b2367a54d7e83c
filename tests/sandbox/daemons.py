"""A process that a package leaves behind. It shows from outside that the package has begun, and that it is gone."""

import psutil

# Longer than any wait in the tests, so that ending by itself never passes for being stopped.
SECONDS = 200
HANGS = f"import time; time.sleep({SECONDS})"


def with_a_daemon(mark, code=HANGS):
    daemon = ["sh", "-c", f"sleep {SECONDS}; : {mark}"]
    return f"import subprocess; subprocess.Popen({daemon}, start_new_session=True)\n{code}"


def daemons(mark):
    return [one for one in psutil.process_iter(["cmdline"]) if mark in " ".join(one.info["cmdline"] or [])]
