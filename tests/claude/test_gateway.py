import os
import socket
import subprocess
import sys
import threading
import time
from dataclasses import dataclass, replace
from decimal import Decimal

import pytest
from django.db.models import F

from radar_site.core import killswitch
from radar_site.core.claude import gateway, replies, sdk
from radar_site.core.claude.errors import Lost, Unavailable, Unusable
from radar_site.core.errors import RadarError
from radar_site.core.models import ClaudeSettings, Run, Spend, Step
from tests.claude.standin import KEY, Error, Reply


@dataclass
class Critique:
    problems: list[str]


QUESTION = gateway.Question(Spend.Role.CRITIC, "Judge this.", "{}", 1000, story_id=7)
OTHER = replace(QUESTION, text="[]")


def ask(step, question=QUESTION):
    return gateway.ask(step, question, Critique)


def choose(**fields):
    ClaudeSettings.objects.update_or_create(pk=1, defaults=fields)


def test_a_call_is_settled_from_its_reported_usage(claude, step):
    choose(critic_model="claude-sonnet-5-6")
    usage = {"input_tokens": 1000, "output_tokens": 200, "cache_creation_input_tokens": 400}
    claude.script("Critique", Reply({"problems": ["Dull."]}, usage=usage | {"cache_read_input_tokens": 500}))
    assert ask(step) == Critique(["Dull."])
    line = Spend.objects.get().as_line()
    assert line["usd"] == pytest.approx((1000 * 2 + 200 * 10 + 400 * 2.5 + 500 * 0.2) / 1e6)
    assert (line["run"], line["step"], line["story"], line["state"]) == (step.run_id, "test", 7, "settled")
    assert (line["input_tokens"], line["cache_write_tokens"], line["cache_read_tokens"]) == (1000, 400, 500)


def test_the_same_question_is_answered_from_the_stored_reply(claude, step):
    assert ask(step) == ask(step)
    assert len(claude.calls) == 1


@pytest.mark.parametrize(
    "reason",
    ["max_tokens", "model_context_window_exceeded", "refusal", "schema_enforcement_failed", "pause_turn", "tool_use"],
)
def test_an_unfinished_reply_is_paid_for_once_and_not_used_even_if_it_parses(claude, step, reason):
    claude.script("Critique", Reply(stop_reason=reason))
    for _ in range(2):
        with pytest.raises(Unusable):
            ask(step)
    assert Spend.objects.get().state == Spend.State.SETTLED


def test_a_stop_sequence_is_a_normal_end(claude, step):
    claude.script("Critique", Reply(stop_reason="stop_sequence"))
    assert ask(step) == Critique([])


@pytest.mark.parametrize("text", ["", "Sorry.", '{"problems": ["cut', '{"problems": 3}', "{}"])
def test_an_answer_of_the_wrong_shape_is_unusable(claude, step, text):
    claude.script("Critique", text)
    with pytest.raises(Unusable):
        ask(step)


def test_a_web_page_in_place_of_the_api_is_an_outage_and_no_working_key(claude, step):
    for path in "/v1/messages", "/v1/messages/count_tokens":
        claude.serve(path, "<html>Sign in</html>", headers={"Content-Type": "text/html"})
    with pytest.raises(Unavailable, match="other than the Messages API"):
        ask(step)
    assert Spend.objects.get().usd == 0
    with pytest.raises(RadarError, match="other than the Messages API"):
        gateway.test_key()


def test_a_reply_that_is_no_message_is_counted_at_its_worst_case(claude, step):
    claude.serve("/v1/messages", '{"usage": \x00', headers={"Content-Type": "application/json"})
    with pytest.raises(Unusable):
        ask(step)
    assert Spend.objects.get().usd > Decimal("0.0005")


def test_overload_is_retried_and_only_the_answer_is_charged(claude, step):
    claude.script("Critique", Error(529), Error(429))
    ask(step)
    assert [(s.state, s.usd > 0) for s in Spend.objects.order_by("id")] == [("failed", False)] * 2 + [("settled", True)]


def test_after_three_failures_the_run_makes_no_more_calls_until_it_is_resumed(claude, step):
    claude.script("Critique", *[Error(529, "Overloaded")] * 3)
    for each_step, question in (step, QUESTION), (Step.objects.create(run=step.run, name="later"), OTHER):
        with pytest.raises(Unavailable, match="529: Overloaded"):
            ask(each_step, question)
    assert len(claude.calls) == 3
    ask(Step.objects.create(run=Run.objects.create(kind=Run.Kind.SCAN), name="another run"), OTHER)
    Run.objects.update(attempts=F("attempts") + 1)
    assert ask(step) == Critique([])


def test_a_short_retry_after_is_obeyed_and_a_long_one_is_not_waited_for(claude, step):
    claude.script("Critique", *(Error(429, headers={"Retry-After": wait}) for wait in ("0.2", "3600")))
    times = []
    claude.route("/v1/messages", lambda asked: times.append(time.monotonic()) or claude._message(asked))
    with pytest.raises(Unavailable):
        ask(step)
    [first, second] = times
    assert second - first >= 0.2


def test_a_bad_key_is_reported_at_once(claude, step, settings):
    settings.RADAR_ANTHROPIC_API_KEY = "a-mistyped-key"
    for question in QUESTION, OTHER:
        with pytest.raises(Unavailable, match="Check RADAR_ANTHROPIC_API_KEY"):
            ask(step, question)
    assert len(claude.calls) == 1


@pytest.mark.parametrize(("name", "value"), [("API_KEY", "“pasted”"), ("BASE_URL", "localhost:11434")])
def test_a_mistyped_setting_is_named_and_costs_nothing(claude, step, settings, name, value):
    setattr(settings, f"RADAR_ANTHROPIC_{name}", value)
    with pytest.raises(Unavailable, match=name):
        ask(step)
    assert not Spend.objects.exists()


def test_a_rejected_request_does_not_stop_other_questions_or_leak_the_key(claude, step):
    claude.script("Critique", Error(400, f"Too long for {KEY}"))
    with pytest.raises(Unusable, match=r"Too long for \[secret\]"):
        ask(step)
    assert ask(step, OTHER) == Critique([])


def test_a_refused_connection_costs_nothing(claude, step, settings):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.RADAR_ANTHROPIC_BASE_URL = f"http://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(Unavailable, match="could not be reached"):
            ask(step)
    assert [spend.usd for spend in Spend.objects.all()] == [0, 0, 0]


def test_a_reply_that_times_out_keeps_its_reservation_and_is_never_asked_again(claude, step, monkeypatch):
    connect = sdk.connect
    monkeypatch.setattr(sdk, "connect", lambda: connect(0.2))
    heard, given_up = threading.Event(), threading.Event()
    claude.before_reply = lambda call: heard.set() or given_up.wait(60)
    with pytest.raises(Unavailable, match="worst case"):
        ask(step)
    given_up.set()
    assert heard.wait(60)
    with pytest.raises(Lost):
        ask(step)
    assert len(claude.calls) == 1
    assert Spend.objects.get().usd > 0


def test_a_crash_after_the_reply_is_stored_loses_neither_the_answer_nor_the_bill(claude, step, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(replies, "parse", lambda *args: sys.exit())
        with pytest.raises(SystemExit):
            ask(step)
    assert ask(step) == Critique([])
    assert (len(claude.calls), Spend.objects.get().state) == (1, Spend.State.SETTLED)


def test_the_kill_switch_is_checked_before_each_attempt(claude, step):
    claude.script("Critique", lambda material: killswitch.stop_file().touch() or Error(529))
    with pytest.raises(killswitch.Stopped):
        ask(step)
    assert len(claude.calls) == 1


def test_an_unpriced_model_is_refused(claude, step):
    choose(critic_model="local-model")
    with pytest.raises(Unavailable, match="no price for “local-model”"):
        ask(step)
    assert not claude.calls


def test_a_local_model_is_told_the_schema_and_may_fence_its_answer(claude, step):
    choose(critic_model="local-model", extra_prices="local-model 0 0")
    claude.script("Critique", '```json\n{"problems": []}\n```')
    assert ask(step) == Critique([])
    assert '"problems"' in claude.calls[0].system
    assert Spend.objects.get().usd == 0


def test_a_model_without_an_effort_setting_is_sent_none(claude, step):
    choose(critic_model="claude-haiku-4-5")
    assert ask(step) == Critique([])


def test_the_key_is_tested_for_free(claude, db, settings):
    assert gateway.test_key() == "The key works with claude-haiku-4-5, claude-haiku-5-5 and claude-sonnet-5-6."
    settings.RADAR_ANTHROPIC_API_KEY = "a-mistyped-key"
    with pytest.raises(RadarError, match="refused the key"):
        gateway.test_key()
    assert not claude.calls


def test_the_sdks_own_variables_are_ignored(claude, site):
    foreign = {
        "ANTHROPIC_API_KEY": "foreign",
        "ANTHROPIC_AUTH_TOKEN": "foreign",
        "ANTHROPIC_BASE_URL": site.url,
        "ANTHROPIC_CUSTOM_HEADERS": "Authorization: Bearer foreign\nX-Team: foreign",
        "ANTHROPIC_LOG": "debug",
        "ANTHROPIC_PROFILE": "foreign",
    }
    # Some are read as the SDK is imported, so this takes a new process.
    script = "from radar_site.core.claude import sdk; sdk.count_tokens(sdk.connect(), 'claude-haiku-5-5')"
    env = os.environ | foreign | claude.env | {"DJANGO_SETTINGS_MODULE": "radar_site.settings"}
    done = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
    assert (done.returncode, done.stderr, site.requests) == (0, "", [])
    assert "foreign" not in str(claude.requests[0].headers)


def test_a_key_exported_for_something_else_is_no_key(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "foreign")
    with pytest.raises(RadarError, match="Set RADAR_ANTHROPIC_API_KEY"):
        gateway.test_key()
