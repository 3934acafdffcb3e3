"""Claude, after the types of the `anthropic` SDK and its guides to thinking and prompt caching."""

import hashlib
import json
import re

from anthropic.types import message_create_params

from tests.support.providers.base import (
    ANSWER_TOKENS,
    Provider,
    halves,
    named_event,
    only_fields,
    plan,
    require,
    tokens,
)

MAX_BREAKPOINTS = 4
LOOKBACK_BLOCKS = 20
BINDING_BETA = "thinking-binding-controls-2026-08-01"
THINKING_TYPES = {  # of each model that this stand-in knows; the first is its default
    "claude-haiku-4-5": ("disabled", "enabled"),
    "claude-sonnet-4-6": ("disabled", "enabled", "adaptive"),
    "claude-sonnet-5-5": ("adaptive", "between_tools"),
    "claude-opus-5-6": ("adaptive",),
}


def digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def without_breakpoint(block):
    return {name: value for name, value in block.items() if name != "cache_control"}


def blocks_of(request, messages):
    """In the order in which they are cached."""
    content = [block for message in messages for block in message["content"]]
    return [*request.get("tools", ()), *request.get("system", ()), *content]


def of_type(message, kind):
    return [block for block in message["content"] if block["type"] == kind]


class Claude(Provider):
    preset = "Claude"

    def __init__(self, model):
        super().__init__(model)
        self._is_recent = "enabled" not in THINKING_TYPES[model]  # it takes no temperature, and binds its thinking
        self._cache = set()

    def error_body(self, error):
        return {"type": "error", "error": {"type": "invalid_request_error", **error}}

    def models(self, query, headers):
        """One model a page."""
        require(headers["anthropic-version"], "anthropic-version: header is required")
        names = list(THINKING_TYPES)
        position = names.index(query["after_id"][0]) + 1 if "after_id" in query else 0
        entry = {"type": "model", "id": names[position], "lifecycle": "active", "max_input_tokens": 200_000}
        return {"data": [entry], "has_more": position + 1 < len(names), "last_id": entry["id"]}

    def messages(self, request, headers):
        require(headers["anthropic-version"], "anthropic-version: header is required")
        allowed = {*message_create_params.MessageCreateParamsStreaming.__annotations__, "temperature"}
        only_fields(request, allowed, "{}: Extra inputs are not permitted")
        require(
            tokens(request) < self.context, f"prompt is too long: {tokens(request)} tokens > {self.context} maximum"
        )
        thinks = self._check_thinking(request, headers)
        self._check_turns(request["messages"])
        self._check_signatures(request)
        for position, tool in enumerate(request.get("tools", ())):
            is_plain = not tool["input_schema"].keys() & {"oneOf", "anyOf", "allOf"}
            require(is_plain, f"tools.{position}.custom.input_schema: does not support oneOf at the top level")

        last = request["messages"][-1]["content"][-1]
        planned = plan(
            question=last.get("text", ""),
            result=last.get("content"),
            tools=[tool["name"] for tool in request.get("tools", ()) if request.get("tool_choice") != {"type": "none"}],
            thinks=thinks,
            limit=request["max_tokens"],
        )
        yield named_event("message_start", message={"usage": self._prompt_usage(request) | {"output_tokens": 1}})
        yield named_event("ping")
        for index, (block, deltas) in enumerate(self._content(planned, request)):
            yield named_event("content_block_start", index=index, content_block=block)
            yield from (named_event("content_block_delta", index=index, delta=delta) for delta in deltas)
            yield named_event("content_block_stop", index=index)
        reason = "max_tokens" if planned.cut_off else "tool_use" if planned.tool else "end_turn"
        usage = {"output_tokens": ANSWER_TOKENS + planned.thought_tokens, "input_tokens": None}
        yield named_event("message_delta", delta={"stop_reason": reason}, usage=usage)
        yield named_event("message_stop")

    def _check_thinking(self, request, headers):
        """Returns whether the model thinks."""
        thinking = request.get("thinking", {"type": THINKING_TYPES[self.model][0]})
        require(thinking["type"] in THINKING_TYPES[self.model], f"thinking.type.{thinking['type']} is not supported")
        if "block_binding" in thinking:
            require(BINDING_BETA in headers.get("anthropic-beta", ""), "block_binding: Extra inputs are not permitted")
        if "adaptive" not in THINKING_TYPES[self.model]:
            require("effort" not in request.get("output_config", {}), "This model does not support effort.")
        thinks = thinking["type"] in ("enabled", "adaptive")
        if "temperature" in request:
            require(not (thinks or self._is_recent), "`temperature` may not be set.")
            require(request["temperature"] <= 1, "temperature: range: 0..1")
        if thinking["type"] == "enabled":
            require(1024 <= thinking["budget_tokens"] < request["max_tokens"], "`max_tokens` must exceed the budget.")
            self._check_turn_began_with_thinking(request["messages"])
        return thinks

    def _check_turn_began_with_thinking(self, messages):
        questions = [n for n, one in enumerate(messages) if one["role"] == "user" and not of_type(one, "tool_result")]
        for first_answer in messages[questions[-1] + 1 :][:1]:
            require(first_answer["content"][0]["type"] == "thinking", "Expected `thinking`, but found `tool_use`.")

    def _check_turns(self, messages):
        ids = [block["id"] for message in messages for block in of_type(message, "tool_use")]
        require(len(ids) == len(set(ids)), "`tool_use` ids must be unique")
        require(all(re.fullmatch("[a-zA-Z0-9_-]+", one) for one in ids), "tool_use.id: String should match pattern")
        require(messages[-1]["role"] == "user", "The conversation must end with a user message.")
        due = []
        for message in messages:
            require(message["role"] in ("user", "assistant"), "Unexpected role")
            require(all(block["text"].strip() for block in of_type(message, "text")), "text blocks must be non-empty")
            first = [block.get("tool_use_id") for block in message["content"][: len(due)]]
            is_answered = first == due and len(of_type(message, "tool_result")) == len(due)
            require(is_answered, "`tool_use` ids were found without `tool_result` blocks immediately after")
            due = [block["id"] for block in of_type(message, "tool_use")]

    def _check_signatures(self, request):
        binding = request.get("thinking", {}).get("block_binding", {})
        is_strict = self._is_recent and binding.get("prefix_mismatch_behavior") != "drop_block"
        for position, message in enumerate(request["messages"]):
            for block in of_type(message, "thinking"):
                of_text, _, of_prefix = block.get("signature", "").partition(".")
                require(of_text == digest(block["thinking"]), "Invalid `signature` in `thinking` block")
                is_in_place = of_prefix == self._prefix(request, request["messages"][:position])
                require(is_in_place or not is_strict, "The block is bound to a different conversation.")

    def _prefix(self, request, messages):
        return digest([without_breakpoint(block) for block in blocks_of(request, messages)])

    def _prompt_usage(self, request):
        marked = blocks_of(request, request["messages"])
        blocks = [without_breakpoint(block) for block in marked]
        ends = [position + 1 for position, block in enumerate(marked) if "cache_control" in block]
        require(len(ends) <= MAX_BREAKPOINTS, "A maximum of 4 blocks with cache_control may be provided.")
        searched = [end - back for end in ends for back in range(min(end, LOOKBACK_BLOCKS))]
        hit = max((end for end in searched if digest(blocks[:end]) in self._cache), default=0)
        self._cache.update(digest(blocks[:end]) for end in ends)
        last = max(ends, default=0)
        return {
            "cache_read_input_tokens": sum(map(tokens, blocks[:hit])),
            "cache_creation_input_tokens": sum(map(tokens, blocks[hit:last])),
            "input_tokens": sum(map(tokens, blocks[last:])),
        }

    def _content(self, planned, request):
        """Each block as it starts, with its deltas."""
        if planned.thought:
            signature = f"{digest(planned.thought)}.{self._prefix(request, request['messages'])}"
            deltas = [{"type": "thinking_delta", "thinking": piece} for piece in halves(planned.thought)]
            deltas.append({"type": "signature_delta", "signature": signature})
            yield {"type": "thinking", "thinking": "", "signature": ""}, deltas
        if planned.text:
            yield {"type": "text", "text": ""}, [{"type": "text_delta", "text": text} for text in halves(planned.text)]
        if planned.tool:
            deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in ["", *halves(planned.arguments)]]
            yield {"type": "tool_use", "id": f"toolu_{self.number()}", "name": planned.tool, "input": {}}, deltas
