"""What the benchmarks share: a scratch home, clocks, and one way to report."""

import atexit
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from tests.program import PROGRAM


def scratch_home(**settings: str) -> Path:
    """Point this process, and the programs that it starts, at an empty home that may reach loopback only."""
    home = Path(tempfile.mkdtemp(prefix="radar-benchmark-"))
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    for name in [name for name in os.environ if name.startswith("RADAR_")]:
        del os.environ[name]
    defaults = {"RADAR_STARTER_SOURCES": "0", "RADAR_ALLOWED_NETWORKS": "127.0.0.0/8", "RADAR_SANDBOX": "off"}
    os.environ.update(defaults, RADAR_HOME=str(home), DJANGO_SETTINGS_MODULE="radar_site.settings", **settings)
    return home


def start_django(**settings: str) -> Path:
    """A scratch home with Django set up on it. Call it before importing models."""
    import django

    home = scratch_home(**settings)
    radar("go")
    django.setup()
    return home


def radar(*args: object) -> tuple[float, float]:
    """Run the installed program. Gives its seconds, and its peak memory in MB."""
    with tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen([PROGRAM, *map(str, args)], stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        elapsed = time.perf_counter() - start
        errors.seek(0)
        if status:
            raise SystemExit(f"radar {args} failed: {errors.read()}")
    return elapsed, usage.ru_maxrss / 1024


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def percentile_95(times: list[float]) -> float:
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


def p95_ms(action: Callable[[], object], repeats: int = 40) -> float:
    """After one call to warm the caches."""
    action()
    return percentile_95([seconds(action) for _ in range(repeats)]) * 1000


def report(name: str, value: float, unit: str, *, at_most: float | None = None, at_least: float | None = None) -> None:
    """Print a figure beside its target."""
    target = ""
    if at_most is not None:
        target = f"target {at_most:g} or less{'' if value <= at_most else ': MISSED'}"
    elif at_least is not None:
        target = f"target {at_least:g} or more{'' if value >= at_least else ': MISSED'}"
    decimals = 0 if isinstance(value, int) else 3 if abs(value) < 10 else 1
    print(f"{name:<58}{value:>10.{decimals}f} {unit:<6} {target}".rstrip(), flush=True)
