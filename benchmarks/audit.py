"""What must still be true after the fault harness has done its worst."""

from collections import Counter

import psutil


def audit(ordeal) -> dict[str, int]:
    """How often each promise was broken."""
    from django.conf import settings
    from django.db.models import Count, Sum

    from digests.models import Delivery, Digest, Entry
    from radar_site.core.models import Run, Spend
    from sources.models import Candidate
    from stories.models import Story

    def repeated(rows, field):
        return rows.values(field).annotate(n=Count("pk")).filter(n__gt=1).order_by().count()

    outside = ordeal.outside
    mails = Counter((message["To"], message["Subject"], message["Date"][:16]) for message in outside.mailbox.messages)
    sent, unknown = (
        Counter(email for (_, email), status in ordeal.deliveries.items() if status == wanted)
        for wanted in ("sent", "unknown")
    )
    days = Spend.objects.values("day").annotate(total=Sum("usd")).order_by()
    descendants = psutil.Process().children(recursive=True)
    triaged = set(Candidate.objects.exclude(state="new").values_list("url", flat=True))
    return {
        "candidates lost or left untriaged": len(set(outside.links) - triaged),
        "candidates doubled": repeated(Candidate.objects, "url"),
        "decisions lost": Story.objects.filter(pk__in=ordeal.killed_stories).exclude(status="killed").count(),
        "stories doubled": repeated(Story.objects, "candidate__event") + repeated(Entry.objects, "story"),
        "digests doubled": repeated(Digest.objects.public(), "date"),
        "mails doubled": max(sum(mails.values()) - len(mails), (outside.mailbox.received - sent - unknown).total()),
        "mails recorded as sent that never arrived": (sent - outside.mailbox.received).total(),
        "mails neither sent nor shown as unknown": Delivery.objects.exclude(status__in=["sent", "unknown"]).count(),
        "days past the spending cap": sum(day["total"] > settings.RADAR_DAILY_BUDGET_USD for day in days),
        "paid calls missing from the ledger": max(
            0, sum(bool(c.usage) for c in outside.claude.calls) - Spend.objects.count()
        ),
        "questions paid for twice": len(outside.claude.paid_twice()),
        "runs left open": Run.objects.filter(status="running").count(),
        "sandboxes left": sum(p.name() == "bwrap" and p.status() != psutil.STATUS_ZOMBIE for p in descendants),
    }
