"""The only module that talks to Anthropic's SDK. The SDK takes a second to import, so that waits for the first call."""

import os
import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from django.conf import settings

from radar_site.core.claude.errors import Unavailable
from radar_site.core.redaction import redact
from radar_site.core.text import one_line

if TYPE_CHECKING:
    import anthropic
    import httpx2

CONNECT_SECONDS = 10
REPLY_SECONDS = 240
BAD_KEY = "Claude refused the key. Check RADAR_ANTHROPIC_API_KEY."
NO_REPLY = "Claude's reply never arrived; the call is counted at its worst case."
SEARCHED_AGAIN = "Claude began a second search and was stopped; the call is counted at its worst case."
BAD_ADDRESS = "RADAR_ANTHROPIC_BASE_URL must be an address that starts with https:// or http://."
NOT_THE_API = "Something other than the Messages API answered. Check RADAR_ANTHROPIC_BASE_URL, and any proxy."
# A 400 is also the answer to a spend limit or a lack of credit, so only these blame the question.
FAULT_IN_TEXT = re.compile(r"too (?:long|large)|context (?:size|length|window|limit)|content filter", re.IGNORECASE)


class Failure(Exception):
    """A request that brought no message. `status` is None where no HTTP reply came."""

    def __init__(self, message: str, status: int | None = None, wait: float = 0, maybe_charged: bool = False) -> None:
        super().__init__(one_line(redact(message))[:300])
        self.status, self.wait, self.maybe_charged = status, wait, maybe_charged

    @property
    def is_temporary(self) -> bool:
        return not self.maybe_charged and (self.status is None or self.status in (408, 409, 429) or self.status >= 500)

    @property
    def is_fault_in_text(self) -> bool:
        return self.status == 413 or (self.status in (400, 422) and bool(FAULT_IN_TEXT.search(str(self))))


def _forget_sdk_variables() -> None:
    """The SDK reads headers, logging and tracing from these, at import and later, and no argument stops all of it."""
    for name in [name for name in os.environ if name.startswith("ANTHROPIC_")]:
        os.environ.pop(name, None)


def connect(seconds: float = REPLY_SECONDS) -> "anthropic.Anthropic":
    _forget_sdk_variables()
    import anthropic
    import httpx2

    key, address = settings.RADAR_ANTHROPIC_API_KEY, settings.RADAR_ANTHROPIC_BASE_URL
    if not (key.isascii() and key.isprintable()):
        raise Unavailable("RADAR_ANTHROPIC_API_KEY holds a character that no key has. Copy it again.")
    if not address.startswith(("https://", "http://")):
        raise Unavailable(BAD_ADDRESS)
    try:
        return anthropic.Anthropic(
            api_key=key,
            base_url=address.rstrip("/").removesuffix("/v1"),
            max_retries=0,  # The SDK's own retries would pass by the budget and the kill switch.
            timeout=httpx2.Timeout(seconds, connect=CONNECT_SECONDS),
            http_client=anthropic.DefaultHttpxClient(follow_redirects=False),
            open_telemetry=False,
        )
    except httpx2.InvalidURL:
        raise Unavailable(BAD_ADDRESS) from None


def _failure(error: "anthropic.APIError") -> Failure:
    import anthropic
    import httpx2

    if not isinstance(error, anthropic.APIStatusError):
        if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
            return Failure("Claude could not be reached.")
        return Failure(NO_REPLY, maybe_charged=True)
    if error.status_code == 401:
        return Failure(BAD_KEY, 401)
    detail = error.body.get("error") if isinstance(error.body, dict) else None
    said = detail.get("message") if isinstance(detail, dict) else error.response.reason_phrase
    wait = error.response.headers.get("Retry-After", "")
    return Failure(
        f"Claude answered {error.status_code}: {str(said).rstrip('.')}.",
        error.status_code,
        float(wait) if wait.replace(".", "", 1).isdecimal() else 0,
    )


def _one_search(stream: "anthropic.MessageStream") -> str:
    """Hang up on a second search. The API would refuse it, and then charge for reading the first one's results anew."""
    import anthropic
    import httpx2

    has_results = False
    # The built-in errors are the SDK's, for events that are malformed or out of order.
    with suppress(anthropic.APIError, httpx2.HTTPError, ValueError, RuntimeError):
        for event in stream:
            if event.type == "message_stop":
                return event.message.to_json(indent=None, warnings=False)
            if event.type == "content_block_start":
                if has_results and event.content_block.type == "server_tool_use":
                    raise Failure(SEARCHED_AGAIN, maybe_charged=True)
                has_results |= event.content_block.type == "web_search_tool_result"
    raise Failure(NO_REPLY, maybe_charged=True)


def _body(response: "httpx2.Response") -> str:
    if "html" in response.headers.get("Content-Type", ""):
        raise Failure(NOT_THE_API, response.status_code)
    return response.text.replace("\x00", "")


def send(client: "anthropic.Anthropic", request: dict[str, Any]) -> str:
    """The reply's body, unparsed."""
    import anthropic

    try:
        if "tools" in request:
            with client.messages.stream(**request) as stream:
                return _one_search(stream)
        return _body(client.messages.with_raw_response.create(**request).http_response)
    except anthropic.APIError as error:
        raise _failure(error) from None


def count_tokens(client: "anthropic.Anthropic", model: str) -> None:
    """A free request that fails as a paid one would for a wrong key or model."""
    import anthropic

    count = client.messages.with_raw_response.count_tokens
    try:
        _body(count(model=model, messages=[{"role": "user", "content": "Hello"}]).http_response)
    except anthropic.APIError as error:
        raise _failure(error) from None


def schema_of(shape: type) -> dict[str, Any]:
    """A dataclass as the JSON Schema that structured output accepts."""
    _forget_sdk_variables()
    import anthropic
    from pydantic import TypeAdapter
    from pydantic.json_schema import GenerateJsonSchema

    class Untitled(GenerateJsonSchema):
        """A title only repeats its field's name, and is paid for in every call."""

        def field_title_should_be_set(self, schema: object) -> bool:
            return False

    return anthropic.transform_schema(TypeAdapter(shape).json_schema(schema_generator=Untitled))
