import html
import json
import re
import shlex
import sys
from datetime import timedelta
from pathlib import Path

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from digests import composing, delivery, dialects, dispatching, notices, unattended
from digests.models import Dispatch
from digests.outputs import slack
from radar_site.core import killswitch
from radar_site.core.errors import RadarError
from tests.digests.samples import configure
from tests.digests.smtp import part
from tests.factories import make_story


@pytest.fixture
def hook(site, settings):
    settings.RADAR_WEBHOOK_URL = site.serve("/hook/secret")
    return site


def morning(step, jobs):
    composing.digest_step(step)
    unattended.after_cycle(step)
    jobs.run()


def test_nothing_is_sent_until_a_channel_is_chosen(step, jobs, smtp):
    morning(step, jobs)
    assert not Dispatch.objects.exists()
    with pytest.raises(RadarError, match="No channel"):
        notices.send_test()


def test_the_brief_reaches_each_channel_once_a_period(step, jobs, smtp, hook, settings, time_machine):
    settings.RADAR_SLACK_WEBHOOK_URL = hook.serve("/slack", "ok")
    configure(brief_by_mail=True)
    make_story("Kiln", stack_note="Fills your gap.")
    morning(step, jobs)
    morning(step, jobs)
    to_slack, to_webhook = (asked.json for asked in hook.requests)
    assert "Fills your gap." in to_slack["blocks"][0]["text"]["text"]
    assert to_webhook["sections"][0]["items"][0]["stack_note"] == "Fills your gap."
    assert ["Fills your gap." in part(message, "html") for message in smtp.messages] == [True]
    time_machine.move_to(timezone.now() + timedelta(days=1))
    morning(step, jobs)
    assert list(Dispatch.objects.values_list("status", flat=True)) == ["sent"] * 6


def test_an_alert_leads_the_briefs_subject(step, jobs, hook):
    make_story("Loom")
    make_story("kiln v3", breaking=True)
    morning(step, jobs)
    assert Dispatch.objects.get().subject.endswith(": Breaking: kiln v3")


def test_a_webhook_on_the_editors_own_network_needs_no_opening_for_feeds(hook, jobs, settings):
    settings.RADAR_ALLOWED_NETWORKS = "public"
    notices.send_test()
    jobs.run()
    assert Dispatch.objects.get().status == "sent"


def test_only_the_notice_of_the_kill_switch_passes_it_and_only_once(hook, jobs):
    killswitch.stop()
    notices.tell_editor("run", "A run failed", "")
    for _ in range(2):
        notices.tell_editor("stop", "Radar is stopped", "", despite_stop=True)
        delivery.resume()
        jobs.run()
    assert [asked.json["subject"] for asked in hook.requests] == ["Radar is stopped"]


@pytest.mark.parametrize(("status", "tries"), [(503, 6), (404, 1)])
def test_only_a_passing_fault_is_retried_and_the_result_keeps_the_url_secret(hook, jobs, time_machine, status, tries):
    hook.serve("/hook/secret", "Cannot POST /hook/secret", status)
    notices.send_test()
    for _ in range(8):
        time_machine.move_to(timezone.now() + timedelta(days=1))
        delivery.resume()
        jobs.run()
    dispatch = Dispatch.objects.get()
    assert (dispatch.status, len(hook.requests)) == ("failed", tries)
    assert (str(status) in dispatch.result, "/hook/secret" in dispatch.result) == (True, False)


def test_a_message_that_a_dead_worker_left_is_shown_as_unknown_until_the_editor_retries(hook, jobs):
    notices.send_test()
    Dispatch.objects.update(status="sending")
    jobs.run()
    assert (Dispatch.objects.get().status, hook.requests) == ("unknown", [])
    dispatching.retry(Dispatch.objects.get())
    jobs.run()
    assert len(hook.requests) == 1


def test_slack_goes_on_from_the_part_that_it_was_asked_to_wait_with(site, settings, jobs, time_machine, monkeypatch):
    monkeypatch.setattr(slack, "SECONDS_BETWEEN", 0)
    answers = iter([(200, {}, "ok"), (429, {"Retry-After": "600"}, "")])
    settings.RADAR_SLACK_WEBHOOK_URL = site.route("/slack", lambda asked: next(answers, (200, {}, "ok")))
    notices.tell_editor("long", "Long", " ".join(f"word{n}" for n in range(3000)))
    jobs.run()
    for minutes, requests in ((5, 2), (6, 4)):
        time_machine.move_to(timezone.now() + timedelta(minutes=minutes))
        delivery.resume()
        jobs.run()
        assert len(site.requests) == requests
    accepted = b"".join(asked.body for n, asked in enumerate(site.requests) if n != 1)
    assert re.findall(rb"word(\d+)", accepted) == [b"%d" % n for n in range(3000)]


@given(st.lists(st.sampled_from(["<!channel>", "<@U1>", "@here", "&", "🚀" * 900, "x" * 3500, " ", "*"]), max_size=12))
def test_slack_gets_all_of_any_text_within_its_limits_and_no_mention(words):
    text = "".join(words)
    sections = [b["text"]["text"] for m in slack.messages("s", dialects.escape(text)) for b in m["blocks"]]
    assert all(0 < len(section.encode("utf-16-le")) <= 6000 for section in sections)
    assert not re.search("<|(?<!\\w)@here", "".join(sections))
    assert re.sub("[ \u200b`\n]", "", html.unescape("".join(sections))) == text.replace(" ", "")


def test_a_summary_is_stored_through_the_memory_servers_tool(step, jobs, settings, tmp_path):
    server, stored = Path(__file__).with_name("memory_server.py"), tmp_path / "memory.json"
    settings.RADAR_MEMORY_MCP = shlex.join([f"MEMORY={stored}", sys.executable, str(server)])
    make_story("Kiln {kind}")
    morning(step, jobs)
    memory = json.loads(stored.read_text())
    assert "Kiln {kind}" in memory["entities"][0]["observations"][0]
    assert not [name for name in memory["variables"] if name.startswith("RADAR_")]
    assert Dispatch.objects.get().status == "sent"


def test_a_notice_is_stored_with_its_time(jobs, settings, tmp_path, time_machine):
    time_machine.move_to("2027-01-02 09:00 +0000")
    stored, server = tmp_path / "stored.json", Path(__file__).with_name("memory_server.py")
    settings.RADAR_MEMORY_MCP = shlex.join([f"MEMORY={stored}", sys.executable, str(server)])
    notices.tell_editor("budget", "The budget is spent", "Until tomorrow.")
    jobs.run()
    assert json.loads(stored.read_text())["entities"][0]["name"] == "The budget is spent (2027-01-02 09:00 UTC)"


def test_a_memory_server_that_will_not_start_is_tried_again_later(jobs, settings, tmp_path):
    settings.RADAR_MEMORY_MCP = str(tmp_path / "missing")
    notices.send_test()
    jobs.run()
    dispatch = Dispatch.objects.get()
    assert (dispatch.status, "could not be reached" in dispatch.result) == ("pending", True)
