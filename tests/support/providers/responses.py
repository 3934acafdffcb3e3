"""OpenAI and Azure OpenAI, after the types of the `openai` SDK."""

from openai.types import responses as types
from openai.types.responses import response_create_params, response_input_param

from tests.support.providers.base import ANSWER_TOKENS, halves, named_event, only_fields, plan, require, tokens
from tests.support.providers.chat import ChatProvider

ITEM_TYPES = {
    "reasoning": types.ResponseReasoningItemParam,
    "function_call": types.ResponseFunctionToolCallParam,
    "function_call_output": response_input_param.FunctionCallOutput,
    "message": types.EasyInputMessageParam,
}
EFFORTS = {  # of each model that this stand-in knows; the first is its default
    "gpt-4.1": (),
    "o3": ("medium", "low", "high"),
    "gpt-5.6-sol": ("medium", "none", "low", "high"),
    "gpt-6.2-sol": ("medium", "low", "high"),
}


def fields_of(typed_dict):
    return typed_dict.__annotations__.keys()


class OpenAI(ChatProvider):
    preset = "OpenAI"
    limit_field = "max_completion_tokens"

    def __init__(self, model, deployed=None):
        super().__init__(model)
        self._efforts = EFFORTS[deployed or model]
        self.organisation = "first"  # whose key encrypts the reasoning
        self._reasoning_before = {}  # the id of an item's reasoning, by the item's own

    def models(self, query, headers):
        others = ["text-embedding-3-small", "gpt-image-2", "gpt-4o-mini-tts", "whisper-1", "gpt-realtime", "sora-2"]
        return {"data": [{"id": name, "owned_by": "system"} for name in (self.model, *others)]}

    def check(self, request):
        """Of Chat Completions."""
        if self._efforts:
            require("max_tokens" not in request, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.")
            require("tools" not in request, "Function tools with reasoning_effort are not supported. Use /v1/responses")

    def responses(self, request, headers):
        only_fields(request, fields_of(response_create_params.ResponseCreateParamsStreaming))
        thinks = self._check_tuning(request)
        self._check_input(request["input"])
        for tool in request.get("tools", ()):
            only_fields(tool, fields_of(types.FunctionToolParam))
            is_plain = not tool["parameters"].keys() & {"oneOf", "anyOf", "allOf", "enum", "not"}
            require(is_plain, f"Invalid schema for function '{tool['name']}': no 'oneOf' at the top level.")

        yield named_event("response.created", response={"status": "in_progress"})
        if tokens(request) > self.context:
            error = {"code": "context_length_exceeded", "message": "Your input exceeds the context window."}
            yield named_event("response.failed", response={"status": "failed", "error": error})
            return
        last = request["input"][-1]
        planned = plan(
            question=str(last.get("content")),
            result=last.get("output"),
            tools=[tool["name"] for tool in request.get("tools", ()) if request.get("tool_choice") != "none"],
            thinks=thinks,
            limit=request.get("max_output_tokens"),
        )
        yield from self._output(planned, summarises="summary" in request.get("reasoning", {}))
        usage = {
            "input_tokens": tokens(request),
            "input_tokens_details": {"cached_tokens": 64, "cache_write_tokens": 0},
            "output_tokens": ANSWER_TOKENS + planned.thought_tokens,
        }
        if planned.cut_off:
            details = {"reason": "max_output_tokens"}
            yield named_event("response.incomplete", response={"usage": usage, "incomplete_details": details})
        else:
            yield named_event("response.completed", response={"usage": usage, "incomplete_details": None})

    def _check_tuning(self, request):
        """Returns whether the model thinks."""
        require(request.get("max_output_tokens", 16) >= 16, "Invalid 'max_output_tokens': integer below minimum value.")
        if not self._efforts:
            require("reasoning" not in request, "Unsupported parameter: 'reasoning.effort'.")
            require("include" not in request, "Encrypted content is not supported with this model.")
            return False
        effort = request.get("reasoning", {}).get("effort", self._efforts[0])
        require(effort in self._efforts, f"Unsupported value: '{effort}' is not supported with this model.")
        require(effort == "none" or "temperature" not in request, "Unsupported parameter: 'temperature'.")
        return effort != "none"

    def _check_input(self, items):
        unanswered = set()
        for before, item, after in zip([{}, *items], items, [*items[1:], {}], strict=False):
            is_output = item["type"] == "message" and "id" in item
            item_type = types.ResponseOutputMessageParam if is_output else ITEM_TYPES[item["type"]]
            only_fields(item, fields_of(item_type))
            if reasoning := self._reasoning_before.get(item.get("id")):
                require(before.get("id") == reasoning, f"Item '{item['id']}' lacks its required 'reasoning' item.")
            if item["type"] == "reasoning":
                require("encrypted_content" in item, "Items are not persisted when `store` is set to false.", 404)
                is_ours = item["encrypted_content"] == f"{self.organisation}:{item['id']}"
                require(is_ours, "The encrypted content could not be verified.", code="invalid_encrypted_content")
                is_followed = self._reasoning_before.get(after.get("id")) == item["id"]
                require(is_followed, f"Item '{item['id']}' was provided without its required following item.")
            elif item["type"] == "function_call":
                require(0 < len(item["call_id"]) <= 64, "Invalid 'call_id': string too long.")
                unanswered.add(item["call_id"])
            elif item["type"] == "function_call_output":
                require(item["call_id"] in unanswered, "No tool call found for function call output.")
                unanswered.remove(item["call_id"])
        require(not unanswered, "No tool output found for function call.")

    def _output(self, planned, summarises):
        number = self.number()
        if planned.thought:
            item = {"type": "reasoning", "id": f"rs_{number}", "summary": []}
            yield named_event("response.output_item.added", item=item | {"encrypted_content": "partial"})
            for piece in halves(planned.thought if summarises else ""):
                yield named_event("response.reasoning_summary_text.delta", delta=piece)
            item["encrypted_content"] = f"{self.organisation}:{item['id']}"
            yield named_event("response.output_item.done", item=item)
            self._reasoning_before |= {f"msg_{number}": item["id"], f"fc_{number}": item["id"]}
        if planned.text:
            item = {"type": "message", "id": f"msg_{number}", "role": "assistant", "phase": "final_answer"}
            yield named_event("response.output_item.added", item=item | {"content": []})
            yield from (named_event("response.output_text.delta", delta=piece) for piece in halves(planned.text))
            content = [{"type": "output_text", "text": planned.text, "annotations": []}]
            yield named_event("response.output_item.done", item=item | {"content": content})
        if planned.tool:
            item = {"type": "function_call", "id": f"fc_{number}", "call_id": f"call_{number}", "name": planned.tool}
            yield named_event("response.output_item.added", item=item | {"arguments": ""})
            for piece in halves(planned.arguments):
                yield named_event("response.function_call_arguments.delta", delta=piece)
            yield named_event("response.output_item.done", item=item | {"arguments": planned.arguments})


class Azure(OpenAI):
    """`model` is a deployment, whose name need not tell what was deployed."""

    preset = "Azure OpenAI"

    def __init__(self, model):
        super().__init__(model, deployed=model if model in EFFORTS else "o3")
        self.url = f"{self.address}/openai/v1"
