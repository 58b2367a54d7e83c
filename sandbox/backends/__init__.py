"""The ways to isolate a trial. Each is a module with `candidates()` and `advice()`."""

import time

from django.conf import settings

from sandbox.backends import bubblewrap, container
from sandbox.box import Backend, Box
from sandbox.errors import NotTested
from sandbox.transcript import Transcript

BACKENDS = {"bubblewrap": bubblewrap, "container": container}
SWITCHED_OFF = "Trials are switched off by RADAR_SANDBOX=off."
START_SECONDS = 60


def is_off() -> bool:
    return settings.RADAR_SANDBOX.lower() == "off"


def self_test() -> tuple[Backend | None, str]:
    """The first back end whose sandbox starts and finds itself isolated, or else how to get one."""
    if is_off():
        return None, SWITCHED_OFF
    if not (
        modules := [module for name, module in BACKENDS.items() if settings.RADAR_SANDBOX.lower() in (name, "auto")]
    ):
        return None, "RADAR_SANDBOX must be auto, bubblewrap, container or off."
    faults = {}
    for backend in (backend for module in modules for backend in module.candidates()):
        try:
            with Box(backend, time.monotonic() + START_SECONDS, Transcript()):
                return backend, ""
        except NotTested as error:
            faults[backend.name] = f"({backend.name}: {error})"
    remedies = " Or: ".join(filter(None, (module.advice() for module in modules)))
    return None, " ".join([remedies or "bubblewrap needs Linux. Set RADAR_SANDBOX=auto.", *faults.values()])
