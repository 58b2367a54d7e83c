"""One trial, from a package's name to a recorded verdict."""

import logging
import time
from collections.abc import Callable

from django.db import transaction

from radar_site.core import killswitch, leases, limits, registries, runlog
from radar_site.core.fetch import FetchError
from sandbox import backends, credentials, finding, instructions, probes, weights
from sandbox.attempt import Attempt
from sandbox.box import Backend
from sandbox.errors import Broken, Malware, NotTested
from sandbox.finding import Subject
from sandbox.installed import Installed
from sandbox.models import SandboxRun
from sandbox.recipes import RECIPES

logger = logging.getLogger("radar")
Verdict = SandboxRun.Verdict

OLDER_MCP = "mcp<2"
NO_SANDBOX = "There is no sandbox here to run it in."


def _caveats(run: SandboxRun, package: registries.Package, pins: list[str]) -> str:
    caveats = [f"It crashes with the latest MCP library, so the command asks for {pin}." for pin in pins]
    if run.kind == SandboxRun.Kind.MCP and not run.tools:
        caveats.append("It listed no tools, so it may need a key or a setting first.")
    if package.withdrawn:
        caveats.append(f"Its publisher advises against this version: {package.withdrawn[:200].rstrip('.')}.")
    return " ".join(caveats)


def _install_and_start(
    run: SandboxRun, attempt: Attempt, subject: Subject, package: registries.Package, pins: list[str]
) -> Installed:
    with attempt.box(package) as box:
        installed = RECIPES[package.ecosystem](attempt, box, package, pins)
        installed.declares_server |= subject.is_server
        size = box.size(installed.folder)
        outcome = probes.probe(box, installed)
    if pins and outcome.verdict in (Verdict.FAILED, Verdict.NOT_TESTED):
        return installed
    run.kind, run.verdict, run.reason, run.tools = outcome.kind, outcome.verdict, outcome.reason, outcome.tools
    run.size_bytes, run.credentials = size, outcome.credentials
    if run.verdict == Verdict.WORKED:  # It may still want a key once it is put to use.
        readme = installed.readme if run.kind != SandboxRun.Kind.LIBRARY else ""  # A library's is full of examples.
        hints = [*outcome.credentials, *subject.variables, *credentials.in_readme(readme)]
        run.credentials, run.reason = credentials.secrets_named(hints), _caveats(run, package, pins)
    instructions.write(run, installed, outcome)
    return installed


def _try_package(run: SandboxRun, attempt: Attempt, subject: Subject) -> SandboxRun:
    package = subject.package or registries.lookup(subject.ecosystem, subject.name, subject.version)
    if package:
        run.version, run.repo, run.licence = package.version, package.repo[:200], package.licence[:200]
    # Asked first and every time: malware is often listed only after its release, and then taken off its registry.
    attempt.vet(run.ecosystem, run.name, run.version or None)
    if not package:
        what = f"version {subject.version} of {run.name}" if subject.version else f"package named {run.name}"
        raise NotTested(f"{registries.LABELS[run.ecosystem]} has no {what}.")
    if (earlier := _earlier(run)) and not earlier.can_retry:
        earlier.unchecked &= attempt.unchecked
        return earlier
    logger.info("Trying %s with %s.", package, attempt.backend.name)
    run.backend = attempt.backend.name
    installed = _install_and_start(run, attempt, subject, package, [])
    mcp = dict(installed.dependencies).get("mcp") if package.ecosystem == "pypi" else None
    if run.verdict == Verdict.FAILED and mcp and not mcp.startswith(("0.", "1.")):
        try:
            _install_and_start(run, attempt, subject, package, [OLDER_MCP])
        except Broken:
            logger.info("It cannot be installed with %s.", OLDER_MCP)
    return run


def _earlier(run: SandboxRun) -> SandboxRun | None:
    return SandboxRun.objects.filter(ecosystem=run.ecosystem, name=run.name, version=run.version).first()


def _record(run: SandboxRun) -> SandboxRun:
    """A version has one row, so a retry's verdict reaches every story that shows the earlier one."""
    with transaction.atomic():
        if run.name and not run.pk and (earlier := _earlier(run)):
            if run.can_retry and not earlier.can_retry:
                return earlier
            run.pk = earlier.pk
        run.save()
    return run


def _judged(run: SandboxRun, work: Callable[[], SandboxRun | None]) -> SandboxRun:
    try:
        return work() or run
    except (NotTested, FetchError) as error:
        run.verdict, run.reason = Verdict.NOT_TESTED, str(error)
    except Broken as error:
        run.verdict, run.reason = Verdict.FAILED, str(error)
    except Malware as error:
        run.verdict, run.reason, run.install_cmd = Verdict.BLOCKED, str(error), ""
    return run


def try_subject(
    subject: Subject, backend: Backend | None, *, attended: bool, seconds: float | None = None
) -> SandboxRun:
    """Gives the earlier verdict if this version has one. `attended` lets it run when OSV cannot be reached."""
    killswitch.check()
    run = SandboxRun(ecosystem=subject.ecosystem, name=subject.name, version=subject.version or "")
    seconds = min(seconds or limits.TRIAL_SECONDS, limits.TRIAL_SECONDS)
    with leases.held(f"trial of {subject.name}"[:200], wait=seconds):
        started = time.monotonic()
        if subject.ecosystem == "hf":
            run.kind = SandboxRun.Kind.MODEL
            return _record(_judged(run, lambda: weights.describe(run)))
        if not backend:
            run.reason = no_sandbox()
            return _record(run)
        attempt = Attempt(backend, started + seconds, attended)
        result = _judged(run, lambda: _try_package(run, attempt, subject))
        run.seconds, run.output = round(time.monotonic() - started, 1), attempt.transcript.head_and_tail()
        run.unchecked = attempt.unchecked and bool(run.backend)
        return _record(result)


def no_sandbox() -> str:
    return backends.SWITCHED_OFF if backends.is_off() else NO_SANDBOX


def not_tested(reason: str) -> SandboxRun:
    """For a story or a link that led to no package."""
    return SandboxRun.objects.create(reason=reason)


def try_target(text: str) -> SandboxRun:
    """Try what the user typed: `pypi:NAME[@VERSION]`, `npm:NAME[@VERSION]`, `hf:OWNER/NAME` or a link."""
    killswitch.check()
    try:
        subject = finding.named(text)
    except (NotTested, FetchError) as error:
        return not_tested(str(error))
    backend, advice = backends.self_test() if subject.ecosystem != "hf" else (None, "")
    if advice and not backends.is_off():
        logger.warning("%s %s", NO_SANDBOX, advice)
    return try_subject(subject, backend, attended=True)


def try_again(run_id: int) -> None:
    """A job, for a package that was not tested."""
    if run := SandboxRun.objects.filter(pk=run_id, verdict=Verdict.NOT_TESTED).first():
        runlog.perform_alone("sandbox", lambda step: runlog.Result(f"{run}: {try_target(str(run)).in_brief}"))
