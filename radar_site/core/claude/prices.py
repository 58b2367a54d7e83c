"""Anthropic's list prices, and what a call's tokens cost at them."""

import re
from dataclasses import dataclass, replace
from decimal import ROUND_UP, Decimal

from django.core.exceptions import ValidationError

SEARCH_USD = Decimal("0.01")
CACHE_WRITE_FACTOR = Decimal("1.25")  # For the 5-minute cache, the only one that Radar asks for.
LONG_PROMPT_TOKENS = 100_000
PRICE_LINE = re.compile(r"(\S+)((?:\s+\$?\d{1,4}(?:\.\d+)?){2,3})")


@dataclass(frozen=True)
class Price:
    """Dollars per million tokens."""

    input: Decimal
    output: Decimal
    cache_read: Decimal
    long_prompt_factor: int = 1
    us_only_factor: Decimal = Decimal("1.1")  # A workspace can be set to that, and only the reply tells.
    takes_effort: bool = True
    context_tokens: int = 1_000_000


@dataclass(frozen=True)
class Tokens:
    input_tokens: int = 0
    output_tokens: int = 0
    cache_write_tokens: int = 0
    cache_read_tokens: int = 0
    searches: int = 0


def _listed(figures: str) -> Price:
    input_, output, *cache_read = map(Decimal, figures.replace("$", "").split())
    return Price(input_, output, cache_read[0] if cache_read else input_)


HAIKU_4_5 = replace(_listed("1 5 0.10"), us_only_factor=Decimal(1), takes_effort=False, context_tokens=200_000)
# As of January 2027. Where reports of a cache price differ, the higher one stands here.
LISTED = {
    "claude-haiku-5-5": replace(_listed("0.10 0.50 0.01"), long_prompt_factor=5),
    "claude-haiku-4-5": HAIKU_4_5,
    "claude-haiku-4-5-20251001": HAIKU_4_5,
    "claude-sonnet-5-6": _listed("2 10 0.20"),
    "claude-sonnet-5-5": _listed("2 10 0.20"),
    "claude-sonnet-5": _listed("2 10 0.20"),
    "claude-sonnet-4-6": _listed("3 15 0.30"),
    "claude-opus-5-6": _listed("4 20 0.20"),
    "claude-opus-5-5": _listed("4 20 0.20"),
    "claude-opus-5": _listed("5 25 0.50"),
    "claude-fable-5-2": _listed("8 40 0.20"),
    "claude-fable-5-1": _listed("10 50 0.25"),
}


def table(extra: str) -> dict[str, Price]:
    """The list prices, overlaid with the editor's own."""
    known = dict(LISTED)
    for line in filter(None, map(str.strip, extra.splitlines())):
        if not (found := PRICE_LINE.fullmatch(line)):
            raise ValidationError({"extra_prices": f"Write “{line}” as an id and two prices, such as “my-model 2 10”."})
        model, own = found[1], _listed(found[2])
        known[model] = replace(known.get(model, own), input=own.input, output=own.output, cache_read=own.cache_read)
    return known


def validate(extra: str, models_by_field: dict[str, str]) -> None:
    known = table(extra)
    if unpriced := {field: unpriced_message(model) for field, model in models_by_field.items() if model not in known}:
        raise ValidationError(unpriced)


def unpriced_message(model: str) -> str:
    return f"Radar has no price for “{model}”, so it won't call it. Check the name, or add it under extra prices."


def cost(price: Price, used: Tokens, *, us_only: bool = False) -> Decimal:
    per_million = (
        used.input_tokens * price.input
        + used.cache_write_tokens * price.input * CACHE_WRITE_FACTOR
        + used.cache_read_tokens * price.cache_read
        + used.output_tokens * price.output
    )
    if used.input_tokens + used.cache_write_tokens + used.cache_read_tokens > LONG_PROMPT_TOKENS:
        per_million *= price.long_prompt_factor
    if us_only:
        per_million *= price.us_only_factor
    return (per_million / 1_000_000 + used.searches * SEARCH_USD).quantize(Decimal("0.000001"), ROUND_UP)
