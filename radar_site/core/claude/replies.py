"""Reading a stored reply. Whatever is not whole and well-formed is `Unusable`."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self, TypeVar

from radar_site.core.claude.errors import Unusable
from radar_site.core.claude.prices import Tokens

T = TypeVar("T")

UNFINISHED = {
    "refusal": "Claude declined to answer.",
    "max_tokens": "Claude's reply was cut short.",
    "model_context_window_exceeded": "The text was too long for the model.",
    "schema_enforcement_failed": "Claude's reply did not fit the schema.",
}


class Choice(StrEnum):
    """One of a few words in an answer. Structured output doesn't guarantee their capitalisation."""

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        return next((choice for choice in cls if choice == str(value).lower()), None)


@dataclass(frozen=True)
class ServerTools:
    web_search_requests: int | None = None


@dataclass(frozen=True)
class Usage:
    input_tokens: int
    output_tokens: int
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    server_tool_use: ServerTools | None = None
    inference_geo: str | None = None

    @property
    def tokens(self) -> Tokens:
        searches = self.server_tool_use and self.server_tool_use.web_search_requests
        cached = self.cache_creation_input_tokens, self.cache_read_input_tokens
        return Tokens(*(max(count or 0, 0) for count in (self.input_tokens, self.output_tokens, *cached, searches)))


@dataclass(frozen=True)
class Bill:
    usage: Usage


@dataclass(frozen=True)
class Message:
    stop_reason: str | None = None
    content: list[dict[str, Any]] = field(default_factory=list)

    @property
    def texts(self) -> list[dict[str, Any]]:
        return [block for block in self.content if block.get("type") == "text"]


@dataclass(frozen=True)
class Citation:
    url: str
    cited_text: str


def parse(shape: type[T], text: str) -> T:
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(shape).validate_json(text)
    except ValidationError:
        raise Unusable("Claude's reply was not in the form asked for.") from None


def require_finished(message: Message) -> None:
    if message.stop_reason not in ("end_turn", "stop_sequence"):
        raise Unusable(UNFINISHED.get(message.stop_reason or "", "Claude stopped before it had answered."))


def answer(shape: type[T], reply: str) -> T:
    message = parse(Message, reply)
    require_finished(message)
    text = "".join(str(block.get("text", "")) for block in message.texts)
    # A local server may ignore the schema, and its model then wraps the JSON in a code fence.
    return parse(shape, text[text.find("{") : text.rfind("}") + 1])


def citations(message: Message) -> list[Citation]:
    cited = (citation for block in message.texts for citation in block.get("citations") or [])
    return [Citation(str(c["url"]), str(c.get("cited_text", ""))) for c in cited if isinstance(c, dict) and "url" in c]
