"""Chat Completions, as each provider's documentation and its users' reports describe it."""

import json
import re

from tests.support.providers.base import (
    ANSWER_TOKENS,
    Provider,
    halves,
    keywords_of,
    only_fields,
    plan,
    require,
    tokens,
)
from tests.support.scripted import delta, event

COMMON_FIELDS = {"model", "messages", "stream", "tools", "tool_choice", "temperature", "response_format", "max_tokens"}
MESSAGE_FIELDS = {"role", "content", "tool_calls", "tool_call_id"}


def answers(request):
    return [message for message in request["messages"] if message["role"] == "assistant"]


def calls(request):
    return [call for message in answers(request) for call in message.get("tool_calls", ())]


def calling_messages_of_last_turn(request):
    roles = [message["role"] for message in request["messages"]]
    question = len(roles) - roles[::-1].index("user")
    return [message for message in request["messages"][question:] if message.get("tool_calls")]


class ChatProvider(Provider):
    limit_field = "max_tokens"
    reasoning_field = "reasoning_content"

    def check(self, request):
        """Raises what this provider refuses."""

    def thinks(self, request):
        return False

    def new_call(self, planned):
        function = {"name": planned.tool, "arguments": planned.arguments}
        return {"index": 0, "id": f"call_{self.number()}", "type": "function", "function": function}

    def reasoning_deltas(self, planned):
        return [delta(**{self.reasoning_field: piece}) for piece in halves(planned.thought)]

    def usage(self, prompt, planned):
        completion = ANSWER_TOKENS + planned.thought_tokens
        return {"prompt_tokens": prompt, "completion_tokens": completion, "total_tokens": prompt + completion}

    def reports_usage(self, request):
        return request.get("stream_options", {}).get("include_usage")

    def chat_completions(self, request, headers):
        self._check_common(request)
        self.check(request)
        last = request["messages"][-1]
        tools = [tool["function"]["name"] for tool in request.get("tools", ())]
        planned = plan(
            question=str(last["content"]),
            result=last["content"] if last["role"] == "tool" else None,
            tools=tools if request.get("tool_choice") != "none" else [],
            thinks=self.thinks(request),
            limit=request.get(self.limit_field),
        )
        yield from self.reasoning_deltas(planned)
        yield from (delta(content=piece) for piece in halves(planned.text))
        if planned.tool:
            yield delta(tool_calls=[self.new_call(planned)])
        yield delta("length" if planned.cut_off else "tool_calls" if planned.tool else "stop")
        if self.reports_usage(request):
            yield event({"choices": [], "usage": self.usage(tokens(request), planned)})
        yield event("[DONE]")

    def _check_common(self, request):
        require(request["stream"] is True, "This stand-in only streams.")
        require(tokens(request) < self.context, f"This model's maximum context length is {self.context} tokens.")
        unanswered = []
        for message in request["messages"]:
            if message["role"] == "tool":
                require(message["tool_call_id"] in unanswered, "A 'tool' message must answer a call.")
                unanswered.remove(message["tool_call_id"])
            else:
                require(not unanswered, "Each call must be followed by a 'tool' message.")
                unanswered = [call["id"] for call in message.get("tool_calls", ())]


class DeepSeek(ChatProvider):
    preset = "DeepSeek"

    def thinks(self, request):
        return request.get("thinking") != {"type": "disabled"}

    def check(self, request):
        if self.thinks(request) and "tools" in request:
            has_reasoning = all("reasoning_content" in message for message in answers(request))
            require(has_reasoning, "The `reasoning_content` in the thinking mode must be passed back to the API.")


class Kimi(DeepSeek):
    preset = "Kimi"

    def thinks(self, request):
        return self.model.startswith("kimi-k3") or super().thinks(request)

    def check(self, request):
        super().check(request)
        require(request.get("temperature", 1) == 1, "invalid temperature: only 1 is allowed for this model")
        require(request.get("reasoning_effort", "low") in ("low", "high", "max"), "invalid reasoning_effort")


class GLM(ChatProvider):
    preset = "GLM"

    def thinks(self, request):
        return request.get("thinking") != {"type": "disabled"}

    def check(self, request):
        require(request.get("temperature", 1) <= 1, "temperature must be within [0, 1]")
        if self.model.startswith("glm-5.3"):
            is_valid = self.thinks(request) and request.get("reasoning_effort", "max") in ("low", "high", "max")
            require(is_valid, "This model always thinks; please use low, high, or max.", code="1210")


class DashScope(ChatProvider):
    """Any model with "think" in its name cannot stop."""

    preset = "Qwen (DashScope)"

    def thinks(self, request):
        return request.get("enable_thinking", True)

    def check(self, request):
        if "think" in self.model:
            require(self.thinks(request), "The value of the enable_thinking parameter is restricted to True.")


class Groq(ChatProvider):
    preset = "Groq"
    limit_field = "max_completion_tokens"
    reasoning_field = "reasoning"

    def thinks(self, request):
        return "gpt-oss" in self.model

    def check(self, request):
        unsupported = "property '{}' is unsupported"
        only_fields(request, COMMON_FIELDS | {"stream_options", "reasoning_effort", self.limit_field}, unsupported)
        for message in request["messages"]:
            only_fields(message, MESSAGE_FIELDS | {"reasoning"}, unsupported)
        for call in calls(request):
            only_fields(call, {"id", "type", "function"}, unsupported)
        if not self.thinks(request):
            require("reasoning_effort" not in request, "`reasoning_effort` is not supported with this model")
            has_reasoning = any("reasoning" in message for message in answers(request))
            require(not has_reasoning, "reasoning is not supported with this model")
        require(request.get("reasoning_effort", "low") in ("low", "medium", "high"), "invalid `reasoning_effort`")


class Cerebras(Groq):
    preset = "Cerebras"

    def error_body(self, error):
        return error | {"type": "invalid_request_error", "code": "wrong_api_format"}


class Mistral(ChatProvider):
    preset = "Mistral"

    def thinks(self, request):
        return request.get("reasoning_effort") == "high"

    def check(self, request):
        forbidden = "Extra inputs are not permitted: {}"
        only_fields(request, COMMON_FIELDS | {"reasoning_effort"}, forbidden, status=422)
        for message in request["messages"]:
            only_fields(message, MESSAGE_FIELDS, forbidden, status=422)
        for call in calls(request):
            is_valid = re.fullmatch("[a-zA-Z0-9]{9}", call["id"])
            require(is_valid, f"Tool call id was {call['id']} but must be a-z, A-Z, 0-9, with a length of 9.")
        require(request.get("reasoning_effort", "none") in ("none", "high"), "reasoning_effort is not supported")

    def new_call(self, planned):
        return super().new_call(planned) | {"id": f"D68{self.number():06}"}

    def reasoning_deltas(self, planned):
        parts = [{"type": "thinking", "thinking": [{"type": "text", "text": text}]} for text in halves(planned.thought)]
        return [delta(content=[part]) for part in parts]

    def reports_usage(self, request):
        return True

    def error_body(self, error):
        return {"object": "error", **error}


class CountsReasoningOnlyInTotal(ChatProvider):
    def thinks(self, request):
        return request.get("reasoning_effort") != "none"

    def usage(self, prompt, planned):
        return super().usage(prompt, planned) | {"completion_tokens": ANSWER_TOKENS}


class XAI(CountsReasoningOnlyInTotal):
    preset = "xAI"

    def check(self, request):
        require(self.thinks(request), "This model does not support `reasoning_effort` value `none`.")


class Gemini(CountsReasoningOnlyInTotal):
    preset = "Gemini"
    SIGNATURES = ("c2lnbmVk", "skip_thought_signature_validator")

    def models(self, query, headers):
        names = [self.model, "gemini-embedding-001", "veo-3.1-generate-001", "gemini-3-pro-image"]
        return {"data": [{"id": f"models/{name}", "owned_by": "google"} for name in names]}

    def check(self, request):
        unknown = 'Invalid JSON payload received. Unknown name "{}": Cannot find field.'
        only_fields(request, COMMON_FIELDS | {"stream_options", "reasoning_effort"}, unknown)
        require(self.thinks(request), "Budget 0 is invalid. This model only works in thinking mode.")
        for position, tool in enumerate(request.get("tools", ())):
            for keyword in keywords_of(tool["function"]["parameters"]):
                require(
                    keyword not in ("const", "propertyNames", "exclusiveMinimum", "dependentRequired"),
                    f"Unknown name \"{keyword}\" at 'tools[0].function_declarations[{position}].parameters'",
                )
        for message in calling_messages_of_last_turn(request):
            signature = message["tool_calls"][0].get("extra_content", {}).get("google", {}).get("thought_signature")
            require(signature in self.SIGNATURES, "Function call is missing a thought_signature in functionCall parts.")

    def new_call(self, planned):
        call = super().new_call(planned) | {"extra_content": {"google": {"thought_signature": self.SIGNATURES[0]}}}
        del call["index"]
        return call

    def reasoning_deltas(self, planned):
        return []

    def error_body(self, error):
        return [{"error": error | {"code": 400, "status": "INVALID_ARGUMENT"}}]


class OpenRouter(ChatProvider):
    """In front of a model that signs its reasoning, and cannot stop."""

    preset = "OpenRouter"

    def __init__(self, model):
        super().__init__(model)
        self._details = {}  # by the id of the call that they led to

    def models(self, query, headers):
        pricing = {"prompt": "0.000002", "completion": "0.000012", "input_cache_read": "0.0000002"}
        painter = {"id": "a/painter", "architecture": {"output_modalities": ["image"]}}
        router = {"id": "openrouter/auto", "pricing": {"prompt": "-1", "completion": "-1"}}
        return {"data": [{"id": self.model, "context_length": self.context, "pricing": pricing}, painter, router]}

    def thinks(self, request):
        return True

    def check(self, request):
        is_disabled = request.get("reasoning", {}).get("enabled") is False
        require(not is_disabled, "Reasoning is mandatory for this endpoint and cannot be disabled.")
        for message in calling_messages_of_last_turn(request):
            raw = json.dumps({"error": {"message": "Function call is missing a thought_signature."}})
            is_returned = message.get("reasoning_details") == self._details.get(message["tool_calls"][0]["id"])
            require(is_returned, "Provider returned error", code=400, metadata={"raw": raw})

    def reasoning_deltas(self, planned):
        yield b": OPENROUTER PROCESSING\n\n"
        for piece in halves(planned.thought):
            yield delta(reasoning=piece, reasoning_details=[{"type": "reasoning.text", "text": piece, "index": 0}])
        yield delta(reasoning_details=[{"type": "reasoning.text", "signature": "c2ln", "index": 0}])
        yield delta(reasoning_details=[{"type": "reasoning.encrypted", "data": "ZW5j", "index": 0}])

    def new_call(self, planned):
        call = super().new_call(planned)
        self._details[call["id"]] = [
            {"type": "reasoning.text", "text": planned.thought, "signature": "c2ln", "index": 0},
            {"type": "reasoning.encrypted", "data": "ZW5j", "index": 0},
        ]
        return call


class VLLM(ChatProvider):
    """Reached through the Custom preset. A gpt-oss model ignores the switch for thinking."""

    reasoning_field = "reasoning"
    has_tool_parser = True

    def models(self, query, headers):
        return {"data": [{"id": self.model, "owned_by": "vllm", "max_model_len": self.context}]}

    def thinks(self, request):
        return "gpt-oss" in self.model or request.get("chat_template_kwargs", {}).get("enable_thinking", True)

    def check(self, request):
        if "tools" in request:
            require(self.has_tool_parser, '"auto" tool choice requires --enable-auto-tool-choice to be set')
