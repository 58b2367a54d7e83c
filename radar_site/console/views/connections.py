"""How to connect Claude, mail and the sandbox. Secrets stay in the home's `.env`, so no page holds one."""

from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from digests import mail
from radar_site.console import checkups
from radar_site.console.views.acting import action


def standing() -> dict[str, Any]:
    names = ("ANTHROPIC_API_KEY", "SMTP_URL", "SLACK_WEBHOOK_URL", "WEBHOOK_URL", "MEMORY_MCP", "GITHUB_TOKEN")
    return {
        "is_set": {name: bool(getattr(settings, f"RADAR_{name}")) for name in (*names, "SITE_REPO_TOKEN")},
        "tests": {name: checkups.latest(name) for name in checkups.NAMES},
    }


def connections(request: HttpRequest) -> HttpResponse:
    daily, monthly = settings.RADAR_DAILY_BUDGET_USD, settings.RADAR_MONTHLY_BUDGET_USD
    context = {
        "env_file": settings.RADAR_HOME / ".env",
        "daily_cap": daily,
        "monthly_cap": monthly,
        "caps": f"RADAR_DAILY_BUDGET_USD={daily}\nRADAR_MONTHLY_BUDGET_USD={monthly}",
        "public_url": settings.RADAR_PUBLIC_URL,
        "obstacle": mail.obstacle() if settings.RADAR_SMTP_URL else "",
    }
    return render(request, "console/settings/connections.html", context | standing())


@action("console:connections")
def test(request: HttpRequest, name: str) -> str:
    if name not in checkups.NAMES:
        raise Http404
    checkups.request(name, request.POST.get("address", "").strip())
    return ""


def tested(request: HttpRequest, name: str) -> HttpResponse:
    return render(request, "console/settings/tested.html", {"name": name, "test": checkups.latest(name)})
