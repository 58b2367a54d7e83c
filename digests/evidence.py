"""What a trial showed, in the form that a digest freezes and prints."""

from dataclasses import dataclass
from datetime import date
from zoneinfo import ZoneInfo

from django.utils import dateformat, timezone

from radar_site.core.text import counted, one_line, printable
from sandbox.models import SandboxRun
from stories import trials
from stories.models import Story

Verdict = SandboxRun.Verdict

INSTALLED = (Verdict.WORKED, Verdict.NEEDS_CREDENTIAL)


@dataclass(frozen=True)
class Evidence:
    verdict: str
    day: str  # ISO 8601.
    finding: str
    command: str
    config: str
    config_file: str
    minutes: int | None

    @property
    def installed(self) -> bool:
        return self.verdict in INSTALLED

    @property
    def broke(self) -> bool:
        return self.verdict in SandboxRun.BROKE

    @property
    def dated(self) -> str:
        verb = "Tested" if self.installed or self.verdict == Verdict.FAILED else "Checked"
        return f"{verb} {dateformat.format(date.fromisoformat(self.day), 'j M Y')}"


def effort(minutes: int | None) -> str:
    if not minutes:
        return ""
    return f"about {minutes} min to adopt" if minutes < 120 else f"about {minutes // 60} h to adopt"


def _finding(trial: SandboxRun, note: str) -> str:
    package = f"{trial.name} {trial.version}".strip()
    if trial.verdict == Verdict.FAILED:
        return f"{package} did not work. {note or trial.reason}"
    if trial.verdict not in INSTALLED:
        # The malware may be a dependency, so only the trial's own reason says what is listed.
        return f"{package} was {'blocked' if trial.verdict == Verdict.BLOCKED else 'not run'}. {trial.reason}"
    if trial.verdict == Verdict.NEEDS_CREDENTIAL:
        return f"{package} installed, and asks for {', '.join(trial.credentials) or 'a credential'}."
    offers = f", and offers {counted(len(trial.tools), 'tool')}" if trial.tools else ""
    return f"{package} installed and ran in {max(1, round(trial.seconds))} s{offers}. {trial.reason}"


def of(story: Story, zone: ZoneInfo) -> Evidence | None:
    trial = story.trial
    if trial is None or trial.verdict == Verdict.NOT_TESTED:
        return None
    usable = trial.verdict not in SandboxRun.BROKE
    return Evidence(
        verdict=trial.verdict,
        day=timezone.localdate(trial.created_at, zone).isoformat(),
        finding=one_line(_finding(trial, story.trial_note)),
        command=one_line(trial.install_cmd) if usable else "",
        config=printable(trial.config).strip() if usable else "",
        config_file=one_line(trial.config_file) if usable else "",
        minutes=trials.minutes_to_adopt(story) if usable else None,
    )
