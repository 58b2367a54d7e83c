"""A loopback server that speaks the Messages API, for the real SDK in this process or in a `radar` subprocess.

It refuses what Anthropic documents as refused, bills by the size of what it is sent, and answers each of Radar's
questions plausibly. `script` queues other answers.
"""

import json
import math
import threading
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field

from django.utils import timezone

from tests.claude import answers, rules
from tests.loopback import Site

KEY = "stand-in-key"
# Current models count about 30% more tokens than the old rule of four characters to one.
CHARS_PER_TOKEN = 3
SCHEMA_FRAMING_TOKENS = 150
SMALLEST_CACHED_TOKENS = 512
CACHE_SECONDS = 300


@dataclass
class Reply:
    """`answer` is the JSON to give, or a function of the question's material. Without it, the usual one is given."""

    answer: object = None
    stop_reason: str = "end_turn"
    content: list | None = None
    usage: dict = field(default_factory=dict)


@dataclass
class Error:
    status: int
    message: str = "Something went wrong"
    headers: dict = field(default_factory=dict)


@dataclass
class Call:
    kind: str  # The title of the schema asked for, or "Search".
    body: dict
    headers: object
    usage: dict | None = None  # None where it was not billed.

    @property
    def material(self):
        return json.loads(self.body["messages"][0]["content"])

    @property
    def system(self):
        return self.body["system"][0]["text"]


def tokens(text):
    return math.ceil(len(text) / CHARS_PER_TOKEN)


def refusal(error):
    return error.status, error.headers, {"type": "error", "error": {"type": "api_error", "message": error.message}}


def events(message):
    """A message as it is streamed. The final counts come only at the end."""
    opening = {"content": [], "stop_reason": None, "usage": {"input_tokens": 1, "output_tokens": 1}}
    yield "message_start", {"message": message | opening}
    for index, block in enumerate(message["content"]):
        empty, deltas = {}, []
        if block["type"] == "text":
            empty, deltas = {"text": "", "citations": None}, [{"type": "text_delta", "text": block["text"]}]
            deltas += [{"type": "citations_delta", "citation": each} for each in block.get("citations") or []]
        elif block["type"] == "server_tool_use":
            empty, deltas = {"input": {}}, [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
        yield "content_block_start", {"index": index, "content_block": block | empty}
        yield from (("content_block_delta", {"index": index, "delta": delta}) for delta in deltas)
        yield "content_block_stop", {"index": index}
    yield "message_delta", {"delta": {"stop_reason": message["stop_reason"]}, "usage": message["usage"]}
    yield "message_stop", {}


class Claude(Site):
    def __init__(self, thinking_tokens=lambda call: 50):
        super().__init__()
        self.calls, self.violations, self.thinking_tokens = [], [], thinking_tokens
        self.usual, self.scripts = dict(answers.USUAL), defaultdict(deque)
        self.before_reply = lambda call: None
        self.cached, self.lock = {}, threading.Lock()
        self.env = {"RADAR_ANTHROPIC_API_KEY": KEY, "RADAR_ANTHROPIC_BASE_URL": self.url}
        self.route("/v1/messages", self._message)
        self.route("/v1/messages/count_tokens", lambda asked: self._fault(asked) or (200, {}, {"input_tokens": 8}))

    def script(self, kind, *replies):
        """Each is a `Reply`, an `Error`, or the answer for a `Reply`."""
        self.scripts[kind].extend(replies)

    def asked(self, kind):
        return [call for call in self.calls if call.kind == kind]

    def paid_twice(self):
        """The questions that were billed more than once, and the ids of the stories that were scored more than once."""
        paid = [call for call in self.calls if call.usage]
        questions = Counter(json.dumps([call.kind, call.body["messages"]]) for call in paid)
        scored = Counter(item["id"] for call in paid if call.kind == "Scores" for item in call.material["items"])
        return [what for what, times in (questions + scored).items() if times > 1]

    def _fault(self, asked):
        if asked.headers.get("Authorization") != f"Bearer {KEY}":
            return refusal(Error(401, "invalid key"))
        if asked.json["model"] not in rules.MODELS:
            return refusal(Error(404, f"model: {asked.json['model']}"))
        return None

    def _message(self, asked):
        body = asked.json
        schema = body.get("output_config", {}).get("format", {}).get("schema", {})
        call = Call(schema.get("title", "Search"), body, asked.headers)
        self.calls.append(call)
        if fault := self._fault(asked):
            return fault
        if broken := list(rules.broken_by(body, asked.headers)):
            self.violations += broken
            return refusal(Error(400, broken[0]))
        with self.lock:
            reply = self.scripts[call.kind].popleft() if self.scripts[call.kind] else self.usual[call.kind]
        if callable(reply):
            reply = reply(call.material)
        if isinstance(reply, Error):
            return refusal(reply)
        message = self._billed(call, schema, reply if isinstance(reply, Reply) else Reply(reply))
        self.before_reply(call)
        if body.get("stream"):
            lines = (f"event: {name}\ndata: {json.dumps({'type': name, **data})}\n\n" for name, data in events(message))
            return 200, {"Content-Type": "text/event-stream"}, "".join(lines)
        return 200, {}, message

    def _billed(self, call, schema, reply):
        answer = self.usual[call.kind] if reply.answer is None else reply.answer
        answer = answer(call.material) if callable(answer) else answer
        text = answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)
        output, stop_reason = tokens(text) + self.thinking_tokens(call), reply.stop_reason
        if output > call.body["max_tokens"]:
            output, stop_reason, text = call.body["max_tokens"], "max_tokens", text[: len(text) // 2]
        searches = {"web_search_requests": int("tools" in call.body), "web_fetch_requests": 0}
        call.usage = {**self._input(call, schema), "output_tokens": output, "server_tool_use": searches, **reply.usage}
        thought = {"type": "thinking", "thinking": "", "signature": "signed"}
        return {
            "id": f"msg_{len(self.calls)}",
            "type": "message",
            "role": "assistant",
            "model": call.body["model"],
            "content": [thought, {"type": "text", "text": text}] if reply.content is None else reply.content,
            "stop_reason": stop_reason,
            "usage": call.usage,
        }

    def _input(self, call, schema):
        prefix = tokens(call.system)
        rest = sum(tokens(str(message["content"])) for message in call.body["messages"])
        rest += tokens(json.dumps(schema)) + SCHEMA_FRAMING_TOKENS if schema else 0
        if "cache_control" not in call.body["system"][0] or prefix < SMALLEST_CACHED_TOKENS:
            return {"input_tokens": prefix + rest, "cache_creation_input_tokens": None, "cache_read_input_tokens": None}
        entry, now = (call.body["model"], call.system), timezone.now().timestamp()
        hit, self.cached[entry] = now < self.cached.get(entry, 0), now + CACHE_SECONDS
        return {"input_tokens": rest, f"cache_{'read' if hit else 'creation'}_input_tokens": prefix}
