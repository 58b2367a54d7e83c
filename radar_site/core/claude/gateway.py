"""The one way to Claude. A question is reserved for, sent, stored and only then read, and is paid for once."""

import hashlib
import json
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from django.conf import settings
from django.db.models import F
from django.utils.text import get_text_list

from radar_site.core import killswitch
from radar_site.core.claude import budget, prices, replies, sdk
from radar_site.core.claude.errors import Lost, Unavailable, Unusable
from radar_site.core.errors import RadarError
from radar_site.core.models import ClaudeSettings, Spend, Step

if TYPE_CHECKING:
    import anthropic

T = TypeVar("T")

NO_KEY = "This needs Claude. Set RADAR_ANTHROPIC_API_KEY and start Radar again."
RETRY_SECONDS = (1, 4)
LONGEST_WAIT_SECONDS = 30
# The API adds instructions of its own for a schema or a tool.
FRAMING_TOKENS = 1_500
SEARCH_TOOL = {"type": "web_search_20250305", "name": "web_search", "max_uses": 1}
MOST_SEARCH_TURNS = 3


@dataclass(frozen=True)
class Question:
    role: Spend.Role
    system: str
    text: str
    max_tokens: int  # Thinking included.
    effort: Literal["low", "medium"] = "low"
    # What makes two questions the same one. Without it, their words decide.
    key: str = ""
    story_id: int | None = None
    # Only for calls that follow each other within five minutes; a lone call would pay extra for nothing.
    cache: bool = False


def has_key() -> bool:
    return bool(settings.RADAR_ANTHROPIC_API_KEY)


def test_key() -> str:
    """Try the key and each chosen model, at no cost."""
    if not has_key():
        raise RadarError(NO_KEY)
    claude = ClaudeSettings.load()
    roles = [role for role in Spend.Role if role != Spend.Role.SEARCH or claude.searches_per_day]
    models = sorted({claude.model_for(role) for role in roles})
    with sdk.connect(sdk.CONNECT_SECONDS) as client:
        for model in models:
            killswitch.check()
            _price(model)
            try:
                sdk.count_tokens(client, model)
            except sdk.Failure as failure:
                raise RadarError(str(failure) if failure.status else "Claude could not be reached.") from None
    return f"The key works with {get_text_list([*models], 'and')}."


def _price(model: str) -> prices.Price:
    if (price := prices.table(ClaudeSettings.load().extra_prices).get(model)) is None:
        raise Unavailable(prices.unpriced_message(model))
    return price


def _request(question: Question, schema: dict[str, Any] | None = None) -> dict[str, Any]:
    model = ClaudeSettings.load().model_for(question.role)
    system: dict[str, Any] = {"type": "text", "text": question.system}
    output: dict[str, Any] = {"effort": question.effort} if _price(model).takes_effort else {}
    if question.cache:
        system["cache_control"] = {"type": "ephemeral"}
    if schema:
        output["format"] = {"type": "json_schema", "schema": schema}
    if schema and model not in prices.LISTED:  # Local servers ignore the format, so their models are told it.
        system["text"] += f"\n\nAnswer with one JSON object that fits this schema:\n{json.dumps(schema)}"
    messages = [{"role": "user", "content": question.text}]
    request = {"model": model, "max_tokens": question.max_tokens, "system": [system], "messages": messages}
    return request | ({"output_config": output} if output else {})


def _key(question: Question) -> str:
    words = hashlib.sha256(json.dumps([question.system, question.text]).encode()).hexdigest()
    return question.key or f"{question.role}:{words}"


def _worst_case(question: Question, request: dict[str, Any]) -> Decimal:
    price = _price(request["model"])
    # No token is shorter than a byte.
    prompt = len(json.dumps(request, ensure_ascii=False).encode()) + FRAMING_TOKENS
    cached = prompt if question.cache else 0
    worst = prices.Tokens(prompt - cached, question.max_tokens, cache_write_tokens=cached)
    if question.role == Spend.Role.SEARCH:
        # The model runs again to read the results, which only its context window bounds.
        worst = prices.Tokens(prompt + price.context_tokens, 2 * question.max_tokens, searches=1)
    return prices.cost(price, worst, us_only=True)


def _reserve(step: Step, question: Question, request: dict[str, Any], key: str) -> Spend:
    killswitch.check()
    if halt := Spend.objects.filter(step__run=step.run_id, halts_attempt=F("step__run__attempts")).first():
        raise Unavailable(halt.error)
    spend = Spend(step=step, story_id=question.story_id, role=question.role, model=request["model"], key=key)
    spend.usd, spend.searches = _worst_case(question, request), int(question.role == Spend.Role.SEARCH)
    budget.reserve(spend)
    return spend


def _record_failure(step: Step, spend: Spend, failure: sdk.Failure, halt: bool) -> None:
    spend.error = str(failure)
    if not failure.maybe_charged:
        spend.state, spend.key, spend.usd, spend.searches = Spend.State.FAILED, "", 0, 0
    if halt:
        step.run.refresh_from_db(fields=["attempts"])
        spend.halts_attempt = step.run.attempts
    spend.save()


def _pay(client: "anthropic.Anthropic", step: Step, question: Question, request: dict[str, Any], key: str) -> Spend:
    pauses = list(RETRY_SECONDS)
    while True:
        spend = _reserve(step, question, request, key)
        try:
            spend.reply = sdk.send(client, request)
        except sdk.Failure as failure:
            retry = failure.is_temporary and bool(pauses) and failure.wait <= LONGEST_WAIT_SECONDS
            # Searching has its own model and limits, so its faults say nothing of the other calls.
            is_isolated = failure.is_fault_in_text or question.role == Spend.Role.SEARCH
            _record_failure(step, spend, failure, halt=not (retry or is_isolated))
            if not retry:
                raise (Unusable if is_isolated else Unavailable)(str(failure)) from None
            time.sleep(max(failure.wait, pauses.pop(0)))
        else:
            spend.save(update_fields=["reply"])
            return spend


def _settle(spend: Spend) -> None:
    # Without a readable bill, the worst case stands.
    with suppress(Unusable):
        usage = replies.parse(replies.Bill, spend.reply).usage
        usd = prices.cost(_price(spend.model), usage.tokens, us_only=usage.inference_geo == "us")
        Spend.objects.filter(pk=spend.pk).update(state=Spend.State.SETTLED, usd=usd, **asdict(usage.tokens))


def _reply(step: Step, question: Question, request: dict[str, Any], key: str) -> str:
    spend = Spend.objects.filter(key=key).first()
    if spend is None:
        with sdk.connect() as client:
            spend = _pay(client, step, question, request, key)
    if not spend.reply:
        raise Lost
    if spend.state == Spend.State.RESERVED:
        _settle(spend)
    return spend.reply


def ask(step: Step, question: Question, shape: type[T]) -> T:
    """Claude's answer as the dataclass `shape`, or a `NoAnswer`."""
    return replies.answer(shape, _reply(step, question, _request(question, sdk.schema_of(shape)), _key(question)))


def search(step: Step, question: Question) -> list[replies.Citation]:
    """The passages that Claude cites from a web search. Citations and a schema can't share a call."""
    request, cited = _request(question) | {"tools": [SEARCH_TOOL]}, []
    for turn in range(MOST_SEARCH_TURNS):
        message = replies.parse(replies.Message, _reply(step, question, request, f"{_key(question)}:{turn}"))
        cited += replies.citations(message)
        if message.stop_reason != "pause_turn":
            break
        request["messages"].append({"role": "assistant", "content": message.content})
    replies.require_finished(message)
    return cited
