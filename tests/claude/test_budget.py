import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from hypothesis import given
from hypothesis import strategies as st

from radar_site.core.claude import budget, gateway, prices
from radar_site.core.claude.errors import Lost, NoAnswer, OverBudget
from radar_site.core.models import ClaudeSettings, Preferences, Run, Spend, Step
from tests.claude.standin import Reply
from tests.claude.test_gateway import QUESTION, ask, choose
from tests.claude.test_search import SEARCH

MONDAY = datetime(2027, 1, 11, 12, tzinfo=UTC)


@pytest.fixture(autouse=True)
def monday(time_machine):
    time_machine.move_to(MONDAY)


def spent(usd, day=11, role=Spend.Role.WRITER):
    return Spend.objects.create(role=role, model="m", day=date(2027, 1, day), usd=Decimal(usd))


@pytest.mark.parametrize(("day", "cap"), [(14, "0.50"), (15, "0.25"), (16, "0.25"), (17, "0.25"), (18, "0.50")])
def test_the_cap_is_halved_from_friday_to_sunday(db, time_machine, day, cap):
    time_machine.move_to(MONDAY.replace(day=day))
    assert budget.today() == (0, Decimal(cap))


def test_the_day_is_the_editors(db):
    spent("0.2")
    Preferences.objects.create(time_zone="Pacific/Auckland")
    assert budget.today()[0] == 0


def test_a_call_is_refused_if_its_worst_case_would_pass_the_cap(claude, step):
    spent("0.4995")
    with pytest.raises(OverBudget, match=r"Today's Claude budget of \$0.50"):
        ask(step)
    assert not claude.calls
    assert budget.exhausted()


def test_the_monthly_cap_holds_too(claude, step):
    spent("9.9995", day=2)
    with pytest.raises(OverBudget, match="This month's"):
        ask(step)
    assert budget.this_month() == (Decimal("9.9995"), 10)


def test_a_cap_of_zero_stops_even_a_free_model_and_is_not_news(claude, step, settings):
    settings.RADAR_DAILY_BUDGET_USD = Decimal(0)
    choose(critic_model="local-model", extra_prices="local-model 0 0")
    with pytest.raises(OverBudget):
        ask(step)
    assert not budget.exhausted()


def test_triage_leaves_the_writing_its_share(claude, step):
    spent("0.15", role=Spend.Role.TRIAGE)
    with pytest.raises(OverBudget, match="the rest is for writing"):
        ask(step, replace(QUESTION, role=Spend.Role.TRIAGE))
    ask(step, replace(QUESTION, role=Spend.Role.WRITER))
    assert len(claude.calls) == 1


def test_searches_have_a_daily_limit(claude, step):
    for text in "1", "2":
        gateway.search(step, replace(SEARCH, text=text))
    with pytest.raises(OverBudget, match="searches"):
        gateway.search(step, SEARCH)


def test_the_cap_holds_when_search_results_fill_the_context_window(claude, step):
    spent("0.27")
    claude.usual["Search"] = Reply("", usage={"input_tokens": 201_000, "output_tokens": 2 * SEARCH.max_tokens})
    gateway.search(step, SEARCH)
    assert Decimal("0.49") < budget.today()[0] <= Decimal("0.50")


@pytest.mark.parametrize(("model", "usd"), [("claude-haiku-4-5", "0.29"), ("claude-haiku-5-5", "0")])
def test_no_search_is_made_without_room_for_a_full_context_window(claude, step, model, usd):
    spent(usd)
    choose(search_model=model)
    with pytest.raises(OverBudget):
        gateway.search(step, SEARCH)
    assert not claude.calls


def race(questions):
    step = Step.objects.create(run=Run.objects.create(kind=Run.Kind.CYCLE), name="race")
    ClaudeSettings.load(), Preferences.load()

    def work(question):
        try:
            return ask(step, question)
        except NoAnswer as error:
            return error
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(work, questions))


def test_the_cap_holds_under_concurrent_workers(claude, transactional_db, settings):
    settings.RADAR_DAILY_BUDGET_USD = Decimal("0.05")
    claude.usual["Critique"] = Reply({"problems": []}, usage={"output_tokens": 1000})
    claude.before_reply = lambda call: time.sleep(0.2)
    results = race(replace(QUESTION, role=Spend.Role.WRITER, text=str(n)) for n in range(16))
    assert 3 <= len(claude.calls) <= 4
    assert sum(isinstance(result, OverBudget) for result in results) == 16 - len(claude.calls)
    assert budget.today()[0] <= Decimal("0.05")


def test_workers_with_one_question_pay_once(claude, transactional_db):
    results = race([QUESTION] * 8)
    assert len(claude.calls) == 1
    assert all(isinstance(result, Lost) or result.problems == [] for result in results)


def test_pruning_drops_old_replies_and_keeps_their_cost(claude, step, time_machine):
    ask(step)
    time_machine.shift(budget.REPLIES_KEPT * 2)
    budget.prune()
    assert (Spend.objects.get().reply, Spend.objects.get().usd > 0) == ("", True)


def test_inference_in_the_us_only_costs_a_tenth_more_and_is_reserved_for(claude, step):
    choose(critic_model="claude-sonnet-5-6")
    claude.script("Critique", Reply(usage={"input_tokens": 1500, "output_tokens": 20_000, "inference_geo": "us"}))
    spent("0.28")
    with pytest.raises(OverBudget):
        ask(step, replace(QUESTION, max_tokens=20_000))
    Spend.objects.all().delete()
    ask(step, replace(QUESTION, max_tokens=20_000))
    assert budget.today()[0] == Decimal("0.2233")


def test_a_long_prompt_costs_haiku_five_times_as_much():
    haiku = prices.LISTED["claude-haiku-5-5"]
    assert prices.cost(haiku, prices.Tokens(100_000)) == Decimal("0.01")
    assert prices.cost(haiku, prices.Tokens(100_000, cache_read_tokens=100_000)) == Decimal("0.055")


def test_settings_name_the_field_at_fault():
    with pytest.raises(ValidationError, match=r"writer_model.*no price"):
        ClaudeSettings(writer_model="claude-new").clean()
    with pytest.raises(ValidationError, match=r"extra_prices.*an id and two prices"):
        ClaudeSettings(extra_prices="claude-new -1 5").clean()
    ClaudeSettings(writer_model="claude-new", extra_prices="\r\n claude-new  $3 $15.50 \r\n").clean()


@given(st.text("ab 01.$-\n", max_size=30))
def test_any_price_list_is_refused_or_gives_no_negative_price(text):
    try:
        table = prices.table(text)
    except ValidationError:
        return
    assert all(min(price.input, price.output, price.cache_read) >= 0 for price in table.values())


def test_a_weekend_without_claude_is_not_a_spent_budget(db, time_machine):
    spent("0.1")
    choose(weekend_percent=0)
    time_machine.move_to(MONDAY.replace(day=16))
    assert (budget.today(), budget.exhausted()) == ((0, 0), False)
