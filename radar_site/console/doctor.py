"""Check each part of Radar, and say how to mend what is wrong."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from django.conf import settings
from django.db import Error, connection

from digests import mail
from digests.mail import transport
from radar_site.console import backups, firstuse, health
from radar_site.core import killswitch, limits, links
from radar_site.core.claude import budget, gateway
from radar_site.core.errors import RadarError
from radar_site.core.fetch import fetch
from radar_site.core.redaction import redact
from radar_site.core.text import one_line
from sandbox import backends
from sources.models import Source
from stories.triage import embedding

LEAST_FREE_BYTES = 500 * limits.MB


@dataclass(frozen=True)
class Finding:
    """`off` is a part that is optional and not set up."""

    level: Literal["ok", "off", "FAULT"]
    text: str
    fix: str = ""

    @property
    def is_fault(self) -> bool:
        return self.level == "FAULT"


def _set(name: str) -> str:
    return f"Set RADAR_{name} in {settings.RADAR_HOME / '.env'}, then restart Radar."


def database() -> Finding:
    if backups.is_damaged():
        return Finding("FAULT", "The file is damaged.", "Run `radar restore` on your latest backup.")
    firstuse.prepare()
    if (free := shutil.disk_usage(settings.RADAR_HOME).free) < LEAST_FREE_BYTES:
        return Finding("FAULT", f"Only {free // limits.MB} MB of disk is free.", "Free some space.")
    return Finding("ok", f"{connection.display_name}, up to date. The home is {settings.RADAR_HOME}")


def kill_switch() -> Finding:
    if killswitch.is_stopped():
        return Finding("FAULT", "It is on, so Radar does no work.", "Run `radar go`.")
    return Finding("ok", "It is off.")


def workers() -> Finding:
    if not health.workers_alive():
        return Finding("FAULT", "No worker is taking jobs, so nothing runs on schedule.", "Start `radar serve`.")
    if faults := health.faults():
        return Finding("FAULT", f"They take jobs, but {faults[0]}.", f"See {links.absolute('/console/overview/')}")
    return Finding("ok", "They are taking jobs.")


def sources() -> Finding:
    enabled = Source.objects.filter(enabled=True)
    if not (total := enabled.count()):
        return Finding("FAULT", "There are none.", "Add one with `radar sources add URL`.")
    failing = enabled.filter(failures__gt=0)
    if worst := failing.order_by("-failures").first():
        text = f"{failing.count()} of {total} are failing. {worst}: {worst.last_error}"
        return Finding("FAULT", text, "`radar sources list` shows each error, and `radar scan --all` tries again.")
    return Finding("ok", f"{total} followed, none failing.")


def ranking() -> Finding:
    status = embedding.status()
    return Finding("ok" if status.ready else "off", status.detail)


def key() -> Finding:
    if not gateway.has_key():
        return Finding("off", "There is none, so Radar judges and writes by itself.", _set("ANTHROPIC_API_KEY"))
    return Finding("ok", gateway.test_key())


def spending() -> Finding:
    (spent, cap), (month, month_cap) = budget.today(), budget.this_month()
    text = f"${spent:.2f} of ${cap:.2f} today, ${month:.2f} of ${month_cap:.2f} this month."
    if budget.exhausted():
        return Finding("FAULT", f"It is spent: {text}", "Wait, or raise RADAR_DAILY_BUDGET_USD or the monthly one.")
    return Finding("ok", text)


def sandbox() -> Finding:
    backend, advice = backends.self_test()
    if backend:
        return Finding("ok", f"Tools are tried with {backend.name}.")
    return Finding("off" if backends.is_off() else "FAULT", "Tools are not being tried.", advice)


def smtp() -> Finding:
    if not settings.RADAR_SMTP_URL:
        return Finding("off", "There is no mail server.", _set("SMTP_URL"))
    transport.probe()
    if obstacle := mail.obstacle():
        return Finding("FAULT", "The server answers, but subscribers can't be mailed.", obstacle)
    return Finding("ok", "The server answers and accepts the login.")


def public_url() -> Finding:
    if not settings.RADAR_PUBLIC_URL:
        return Finding("off", "There is none, so links work on this machine only.", _set("PUBLIC_URL"))
    reply = fetch(links.absolute("/"), configured=True)
    if not reply.ok:
        raise RadarError(f"{settings.RADAR_PUBLIC_URL} answered with status {reply.status}.")
    return Finding("ok", f"{settings.RADAR_PUBLIC_URL} answers.")


# Each check, with the fix for an error that it raises.
CHECKS: dict[str, tuple[Callable[[], Finding], str]] = {
    "database": (database, "Check that the home can be written to, or that the PostgreSQL server is running."),
    "kill switch": (kill_switch, ""),
    "workers": (workers, ""),
    "sources": (sources, ""),
    "ranking": (ranking, ""),
    "key": (key, "Check RADAR_ANTHROPIC_API_KEY, and that the account has credit."),
    "budget": (spending, ""),
    "sandbox": (sandbox, ""),
    "mail": (smtp, "Check the host, port, user and password in RADAR_SMTP_URL."),
    "public URL": (public_url, "Point the name at a proxy that forwards to Radar and sets X-Forwarded-Proto."),
}


def check(name: str) -> Finding:
    look, fix = CHECKS[name]
    try:
        finding = look()
    except killswitch.Stopped:
        return Finding("off", "Not checked while the kill switch is on.")
    except (RadarError, Error) as error:
        finding = Finding("FAULT", str(error), fix)
    return Finding(finding.level, one_line(redact(finding.text)), finding.fix)


def examine() -> Iterator[tuple[str, Finding]]:
    for name in CHECKS:
        yield name, (finding := check(name))
        if name == "database" and finding.is_fault:
            return  # Every other check reads it.
