"""Mailing a digest through real workers to a real SMTP server on loopback, and surviving their deaths.

python -m benchmarks.mail
"""

import random
import subprocess
import time
from contextlib import contextmanager, suppress

import psutil

from benchmarks.harness import report, seconds, start_django
from tests.digests.smtp import Mailbox
from tests.program import PROGRAM, wait_until

SUBSCRIBERS, KILLS, SUBSCRIBERS_WHILE_KILLING = 10_000, 20, 2_000
SUMMARY = "Kiln caches each step of a build, so that a second run takes seconds — on a laptop or in CI. " * 4


def family(process):
    return [process, *process.children(recursive=True)]


@contextmanager
def workers():
    """`radar worker`. After the block all its processes are killed where they stand."""
    process = psutil.Popen([PROGRAM, "worker"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        yield process
    finally:
        members = family(process)
        for member in members:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        process.wait()


def publish():
    """A digest of a usual size: ten picks, three of them tried, and ten mentions."""
    from tests.digests import samples
    from tests.factories import make_trial

    for n in range(20):
        samples.approved(f"Kiln {n} is out", summary=SUMMARY, is_pick=n < 10, trial=make_trial() if n < 3 else None)
    return samples.publish()


def is_sent(digest):
    digest.refresh_from_db()
    return digest.mail_status == "sent"


def whole_list(mailbox):
    digest, peaks, start = publish(), [0, 0], time.perf_counter()
    with workers() as process:
        while not is_sent(digest):
            if time.perf_counter() - start > 600:
                raise SystemExit(f"The mail is still {digest.mail_status}. {digest.mail_note}")
            half = mailbox.received.total() > SUBSCRIBERS / 2
            with suppress(psutil.NoSuchProcess):
                peaks[half] = max(peaks[half], *(member.memory_info().rss for member in family(process)))
            time.sleep(0.25)
        cpu = sum(sum(member.cpu_times()[:2]) for member in family(process))
    report(
        f"Mail to {SUBSCRIBERS:,} subscribers, workers' start included", time.perf_counter() - start, "s", at_most=120
    )
    report("  the workers' CPU time", cpu, "s")
    report("  received", len(mailbox.received), "", at_least=SUBSCRIBERS)
    report("  largest worker, first half", peaks[0] / 1e6, "MB")
    report("  largest worker, second half", peaks[1] / 1e6, "MB", at_most=round(peaks[0] / 1e6 * 1.1))


def with_kills(mailbox):
    from digests import delivery
    from digests.models import Subscriber

    Subscriber.objects.filter(pk__gt=SUBSCRIBERS_WHILE_KILLING).update(status=Subscriber.Status.UNSUBSCRIBED)
    mailbox.received.clear()
    digest, chance = publish(), random.Random(1)
    for _ in range(KILLS):
        before = mailbox.received.total()
        delivery.resume()  # The scheduler would, within a minute.
        with workers():
            wait_until(lambda: mailbox.received.total() > before)  # noqa: B023
            time.sleep(chance.uniform(0, 0.1))
    delivery.resume()
    with workers():
        wait_until(lambda: is_sent(digest))
    outcomes = dict(digest.deliveries.values_list("subscriber__email", "status"))
    lost = [email for email, status in outcomes.items() if status != "unknown" and email not in mailbox.received]
    report(f"Duplicates after {KILLS} kills", mailbox.received.total() - len(mailbox.received), "", at_most=0)
    report("  neither received nor shown as unknown", len(lost), "", at_most=0)
    report("  shown as unknown", list(outcomes.values()).count("unknown"), "", at_most=KILLS)


def main():
    with Mailbox(keep=False) as mailbox:
        start_django(RADAR_SMTP_URL=mailbox.url, RADAR_PUBLIC_URL="https://news.example", RADAR_EMBEDDINGS="0")
        from tests.digests import samples

        samples.configure(from_address="radar@news.example", mails_per_hour=10**9)
        report(f"Import of {SUBSCRIBERS:,} subscribers", seconds(lambda: samples.readers(SUBSCRIBERS)), "s")
        whole_list(mailbox)
        with_kills(mailbox)


if __name__ == "__main__":
    main()
