"""Two machines, each with its own home, on one PostgreSQL."""

import json
import time
from collections import Counter

import psycopg
import pytest

from tests.operations.outside import STACK, Outside
from tests.program import Radar, wait_until

READERS = [f"reader{n}@example.org" for n in range(30)]
SETTINGS = "Publication.load(); Publication.objects.update(from_address='editor@example.org', mails_per_hour=10**6)"
# A cycle time that came during the test would rightly start a second cycle.
FAR_CYCLE = """
from datetime import UTC, datetime, timedelta
Preferences.objects.update_or_create(defaults={"cycle_time": (datetime.now(UTC) + timedelta(hours=12)).time()})
"""
# What "poll now" does, for each source by itself.
POLL = """
from radar_site.core.jobs import enqueue
from sources.scanning import poll_now
for source in Source.objects.filter(kind="feed"): enqueue(poll_now, source.pk)
"""


@pytest.fixture
def outside():
    with Outside(feeds=8) as world:
        yield world


def test_two_clusters_share_the_work_and_do_nothing_twice(outside, postgres, tmp_path):
    url = postgres.new_database()
    shared = {**outside.env, "RADAR_DATABASE_URL": url, "RADAR_SECRET_KEY": "shared-by-both-machines"}
    one, two = Radar(tmp_path / "one", **shared), Radar(tmp_path / "two", **shared)

    def value(sql):
        with psycopg.connect(url) as database:
            return database.execute(sql).fetchone()[0]

    outlines = "".join(f'<outline xmlUrl="{feed}"/>' for feed in outside.feeds)
    (tmp_path / "feeds.opml").write_text(f"<opml><body>{outlines}</body></opml>")
    (tmp_path / "stack.yaml").write_text(json.dumps(STACK))
    (tmp_path / "readers.csv").write_text("\n".join(["email", *READERS]))
    one.run("sources", "add", tmp_path / "feeds.opml")
    one.run("stack", "import", tmp_path / "stack.yaml")
    two.run("subscribers", "import", tmp_path / "readers.csv")
    two.run("manage", "shell", "-c", SETTINGS + FAR_CYCLE)
    outside.add_news(tools=6, noise=40)

    with one.started("worker"), two.started("worker"):
        wait_until(
            lambda: value("SELECT count(*) FROM core_run WHERE kind = 'cycle' AND status IN ('done', 'flagged')")
        )
        assert [len(outlet.requests) for outlet in outside.outlets] == [1] * 8

        for outlet in outside.outlets:
            outlet.route("/feed", lambda asked, answer=outlet.routes["/feed"]: time.sleep(2) or answer(asked))
        before = value("SELECT now()")
        one.run("manage", "shell", "-c", POLL)
        wait_until(lambda: not value("SELECT count(*) FROM django_q_ormq"))
        assert [len(outlet.requests) for outlet in outside.outlets] == [2] * 8
        assert value(f"SELECT count(*) FROM core_heartbeat WHERE seen_at > '{before}'") == 2

        stories = two.export("stories")
        two.run("approve", stories[0]["id"])
        one.run("stop")
        assert "kill switch" in two.run("scan", "--all", check=False).stderr
        two.run("go")
        one.run("publish", "--yes")
        wait_until(lambda: value("SELECT count(*) FROM digests_delivery WHERE status = 'sent'") == len(READERS))

    assert outside.mailbox.received == Counter(READERS)
    assert outside.claude.calls
    assert outside.claude.paid_twice() == []
    assert sorted(row["url"] for row in one.export("candidates")) == sorted(outside.links)
    assert len({story["url"] for story in stories}) == len(stories)
    assert value("SELECT count(*) FROM core_run WHERE kind = 'cycle'") == 1
