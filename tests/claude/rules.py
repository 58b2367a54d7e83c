"""The Messages API's documented rules for a request."""

MODELS = {
    "claude-haiku-5-5",
    "claude-haiku-4-5",
    "claude-sonnet-5-6",
    "claude-sonnet-5-5",
    "claude-opus-5-6",
    "claude-opus-5-5",
    "local-model",
}
# Sampling parameters such as `temperature` have been removed.
PARAMETERS = {"model", "max_tokens", "messages", "system", "output_config", "thinking", "tools", "tool_choice"}
PARAMETERS |= {"stream"}
EFFORTS = {"low", "medium", "high", "xhigh", "max"}
SEARCH_TOOLS = {"web_search_20250305", "web_search_20260209", "web_search_20260318"}
# Bounds on numbers and lengths are not among them.
KEYWORDS = {"type", "properties", "required", "additionalProperties", "items", "enum", "const", "anyOf", "allOf"}
KEYWORDS |= {"$ref", "$defs", "title", "description", "format", "minItems"}


def _schema_faults(schema, root, within=()):
    yield from (f"schema: {keyword} is not supported" for keyword in schema.keys() - KEYWORDS)
    if schema.get("type") == "object" and schema.get("additionalProperties") is not False:
        yield "schema: additionalProperties must be false"
    if name := schema.get("$ref", "").removeprefix("#/$defs/"):
        if name in within:
            yield "schema: recursion is not supported"
        else:
            yield from _schema_faults(root["$defs"][name], root, (*within, name))
    children = [*schema.get("properties", {}).values(), *schema.get("anyOf", []), schema.get("items")]
    for child in filter(None, children):
        yield from _schema_faults(child, root, within)


def _conversation_faults(body):
    messages, last = body["messages"], body["messages"][-1]
    if messages[0]["role"] != "user" or not all(message["content"] for message in messages):
        yield "messages: must start with the user, and none may be empty"
    is_paused_turn = isinstance(last["content"], list) and any(b["type"] == "server_tool_use" for b in last["content"])
    if last["role"] == "assistant" and not is_paused_turn:
        yield "messages: assistant prefill is not supported"
    if sum("cache_control" in block for block in body.get("system", [])) > 4:
        yield "cache_control: at most four breakpoints"


def broken_by(body, headers):
    yield from (f"{name}: extra inputs are not permitted" for name in body.keys() - PARAMETERS)
    yield from _conversation_faults(body)
    output, thinking, tools = body.get("output_config", {}), body.get("thinking", {}), body.get("tools", [])
    schema = output.get("format", {}).get("schema", {})
    yield from _schema_faults(schema, schema)
    faults = {
        "anthropic-version: required": not headers.get("anthropic-version"),
        "max_tokens: required": body.get("max_tokens", 0) < 1,
        "thinking: budget_tokens is not supported": "budget_tokens" in thinking,
        "thinking: can't be disabled": thinking.get("type") == "disabled" and "haiku" not in body["model"],
        "tool_choice: can't be forced": body.get("tool_choice", {}).get("type") in ("any", "tool"),
        "effort: unknown level": output.get("effort", "low") not in EFFORTS,
        "effort: not supported by this model": "effort" in output and body["model"] == "claude-haiku-4-5",
        "tools: unknown type": any(tool["type"] not in SEARCH_TOOLS for tool in tools),
        "citations can't be used with a structured output": tools and schema,
    }
    yield from (fault for fault, found in faults.items() if found)
