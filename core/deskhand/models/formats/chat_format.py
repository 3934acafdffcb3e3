"""One model's format: a request as the text of its prompt, and a parser for what it writes then."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from deskhand.common.messages import message
from deskhand.models.formats import channels, families, history
from deskhand.models.formats.jinja import ChatTemplate, RenderError, strftime_now
from deskhand.models.formats.markers import Markers
from deskhand.models.formats.parser import Mode, Parser
from deskhand.models.interface import ChatMessage, Request, ToolCall, ToolSpec
from deskhand.protocol.base import DeskhandError
from deskhand.system import schemas

IMAGE = "<__media__>"  # llama.cpp's marker

# For a model that comes without a template.
CHATML = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>\n{% endfor %}"
    "<|im_start|>assistant\n"
)

# Rendered once, to see what a template can do.
_QUESTION = ChatMessage("user", "trial-question")
_TOOL = ToolSpec("trial_tool", "trial-description", schemas.parameters("text", text="Any text."))
_CALL = ToolCall(_TOOL.name, {"text": "trial-argument"})


class ChatFormat:
    def __init__(
        self,
        template: str,
        *,
        tool_template: str = "",
        start: str = "",
        end: str = "",
        special_tokens: Iterable[str] = (),
        control_tokens: Iterable[str] = (),
    ) -> None:
        """No text in a request becomes one of `special_tokens`, and none of `control_tokens` shows in a reply.

        `tool_template` is a second one that some models have, for requests with tools.
        """
        self._source = template or tool_template or CHATML
        try:
            self._template = ChatTemplate(self._source)
            self._tool_template = ChatTemplate(tool_template) if tool_template else self._template
        except RenderError as error:
            raise _unusable(error) from error
        self._variables: dict[str, object] = {"bos_token": start, "eos_token": end, "tools": None, "documents": None}
        self.family = families.family_of(tool_template or self._source)

        self._takes_system = True  # until a trial shows otherwise
        if not self._trial(_QUESTION):  # some templates cannot do without a list
            self._variables["tools"] = []
        self._takes_system = self._keeps_system_first()
        self.takes_tools = self._shows_tools()

        hidden = set(control_tokens)
        if not self.takes_tools:  # the calls that the prompt asks for are read later, from the text
            self.family = self.family.without_calls()
            hidden -= set(families.PROMPTED.markers)
        self._reply_markers = Markers([*hidden, *self.family.markers])
        own_markers = self.family.markers if self.takes_tools else ()
        self._prompt_markers = Markers([IMAGE, *special_tokens, *own_markers])

    def text(self, request: Request) -> str:
        think = request.think and not request.shape
        messages = [self._defused_message(sent) for sent in request.messages]
        tools = [self._defused_tool(tool) for tool in request.tools if self.takes_tools]
        render = partial(self._render, messages, think=think, effort=request.effort)
        try:
            prompt = render(tools)
        except RenderError:
            try:
                prompt = render([self._renderable(tool) for tool in tools])
            except RenderError as error:
                raise _unusable(error) from error
        if think:
            return prompt
        return self._past_reasoning(prompt, may_call=bool(tools) and request.may_call and not request.shape)

    def parser(self, request: Request, prompt: str) -> Parser:
        """For what the model writes after `prompt`, which is the text of `request`."""
        if request.shape:  # it is all one JSON value, whose strings may hold anything
            return Parser(families.OTHER, tools=(), markers=Markers(()))
        if self.family.channels:
            mode: Mode = "text" if prompt.endswith(channels.OPEN_ANSWER) else "header"
            return channels.ChannelParser(self.family, request.tools, self._reply_markers, mode)
        mode = "reasoning" if self._ends_in_reasoning(prompt) else "text"
        return Parser(self.family, request.tools, self._reply_markers, mode)

    def _render(
        self, messages: Sequence[ChatMessage], tools: Sequence[ToolSpec], *, think: bool, effort: str | None = None
    ) -> str:
        variables = {
            **self._variables,
            **self.family.variables,
            "messages": history.for_template(messages, self.family, takes_system=self._takes_system),
            "add_generation_prompt": True,
            "enable_thinking": think,
            "date_string": strftime_now("%d %b %Y"),  # or Llama 3.1 says that it is July 2024
        }
        if tools:
            variables["tools"] = [history.declaration(tool, self.family) for tool in tools]
        if not think and self.family.channels:
            variables["reasoning_effort"] = "low"
        elif think and effort:
            variables["reasoning_effort"] = effort

        template = self._tool_template if tools else self._template
        prompt = template.render(**variables)
        for wrong, right in self.family.corrections.items():
            prompt = prompt.replace(wrong, right)
        return prompt

    def _past_reasoning(self, prompt: str, *, may_call: bool) -> str:
        """The prompt, continued so that a model which always reasons goes straight on."""
        if self.family.channels:
            return prompt + (channels.EMPTY_REASONING if may_call else channels.OPEN_ANSWER)
        reasoning = self.family.reasoning
        if not reasoning or prompt.rstrip().endswith(reasoning.close):
            return prompt
        if self._ends_in_reasoning(prompt):
            return prompt.rstrip().removesuffix(reasoning.open) + reasoning.skipped
        has_no_switch = reasoning.close in self._source and "enable_thinking" not in self._source
        return prompt + reasoning.skipped if has_no_switch else prompt

    def _renderable(self, tool: ToolSpec) -> ToolSpec:
        """One odd schema must not block the chat."""
        return tool if self._trial(_QUESTION, tool=tool) else history.simplified(tool)

    def _ends_in_reasoning(self, prompt: str) -> bool:
        reasoning = self.family.reasoning
        return reasoning is not None and prompt.rstrip().endswith(reasoning.open)

    def _keeps_system_first(self) -> bool:
        """Some templates refuse a system message, drop it, or move it to the last question and spoil the cache."""
        system = ChatMessage("system", "trial-system")
        prompt = self._trial(system, _QUESTION, ChatMessage("assistant", "Yes."), ChatMessage("user", "Why?"))
        return system.content in prompt.partition(_QUESTION.content)[0]

    def _shows_tools(self) -> bool:
        call = ChatMessage("assistant", "", calls=(_CALL,))
        result = ChatMessage("tool", "trial-result", calls=(_CALL,))
        prompt = self._trial(_QUESTION, call, result, tool=_TOOL)
        wanted = (_TOOL.description, _CALL.arguments["text"], result.content)
        return self.family.calls is not None and all(text in prompt for text in wanted)

    def _trial(self, *messages: ChatMessage, tool: ToolSpec | None = None) -> str:
        """Empty if the template fails."""
        try:
            return self._render(messages, [tool] if tool else [], think=True)
        except RenderError:
            return ""

    def _defused_message(self, sent: ChatMessage) -> ChatMessage:
        calls = tuple(
            replace(call, name=self._defused(call.name), arguments=self._defused(call.arguments)) for call in sent.calls
        )
        content = IMAGE * len(sent.images) + self._defused(sent.content)
        return replace(sent, content=content, reasoning=self._defused(sent.reasoning), calls=calls)

    def _defused_tool(self, tool: ToolSpec) -> ToolSpec:
        return ToolSpec(self._defused(tool.name), self._defused(tool.description), self._defused(tool.schema))

    def _defused(self, value: Any) -> Any:
        if isinstance(value, str):
            return self._prompt_markers.defused(value)
        if isinstance(value, dict):
            return {self._defused(key): self._defused(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self._defused(item) for item in value]
        return value


def _unusable(error: RenderError) -> DeskhandError:
    cause = message("model.template_failed", "The model's chat template failed: {reason}", reason=error)
    advice = message("model.other_file", "Choose another model, or a newer file of this one.")
    return DeskhandError("input", cause, advice)
