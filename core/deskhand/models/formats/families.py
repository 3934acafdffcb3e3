"""Each family of models, declared once: how to know its template, what that wants, and what the model writes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from deskhand.models.formats import gemma, syntaxes
from deskhand.models.formats.calls import CallSyntax

_RESULT_TAGS = ("<tool_response>", "</tool_response>")


@dataclass(frozen=True)
class Reasoning:
    open: str
    close: str
    gap: str = ""  # after each marker, where reasoning is skipped
    anywhere: bool = False  # if not, only before the answer, which can then talk about the markers

    @property
    def skipped(self) -> str:
        return self.open + self.gap + self.close + self.gap


THINK_TAGS = Reasoning("<think>", "</think>", gap="\n\n")


@dataclass(frozen=True)
class Family:
    name: str
    signs: tuple[str, ...] = ()  # its templates have all of these

    # What the model writes.
    calls: CallSyntax | None = None
    reasoning: Reasoning | None = None
    channels: bool = False  # a reply is several messages, each with a header that says what it is
    other_markers: tuple[str, ...] = ()  # never shown

    # What its template wants.
    reasoning_as: Literal["reasoning_content", "thinking", "block"] = "reasoning_content"
    one_call_per_message: bool = False
    results_in_call_message: bool = False
    answer_after_results: bool = False  # the user cannot speak right after a tool
    skipped_parameters: tuple[str, ...] = ()  # names that the template takes for a schema's keywords
    variables: Mapping[str, object] = field(default_factory=dict)
    corrections: Mapping[str, str] = field(default_factory=dict)  # to what the template renders

    @property
    def markers(self) -> tuple[str, ...]:
        markers = list(self.other_markers)
        if self.calls:
            markers += [*self.calls.opens, self.calls.close]
        if self.reasoning:
            markers += [self.reasoning.open, self.reasoning.close]
        return tuple(markers)

    def without_calls(self) -> "Family":
        """For a template that has lost its tools. What the prompt asks for instead is left in the text."""
        kept = tuple(marker for marker in self.other_markers if marker not in _RESULT_TAGS)
        return replace(self, calls=None, other_markers=kept)


GPT_OSS = Family(
    "gpt-oss",
    signs=("<|channel|>", "<|call|>", "namespace "),
    calls=CallSyntax(syntaxes.read_addressed),
    channels=True,
    other_markers=("<|start|>", "<|channel|>", "<|constrain|>", "<|message|>", "<|end|>", "<|call|>", "<|return|>"),
    reasoning_as="thinking",
    one_call_per_message=True,
)

GEMMA_4 = Family(
    "Gemma 4",
    signs=("<|tool_call>call:",),
    calls=CallSyntax(gemma.read_gemma, opens=("<|tool_call>",), close="<tool_call|>"),
    reasoning=Reasoning("<|channel>thought", "<channel|>", anywhere=True),
    other_markers=("<|channel>", "<|turn>model\n", "<|tool_response>", "<tool_response|>", gemma.QUOTE),
    results_in_call_message=True,
    answer_after_results=True,
    skipped_parameters=("description", "type", "properties", "required", "nullable"),
    # The first templates begin a new turn at each step, without ending the one before.
    corrections={"<tool_response|><|turn>model\n": "<tool_response|>"},
)

QWEN_3_5 = Family(
    "Qwen3.5",
    signs=("<tool_call>", "<function=", "<parameter="),
    calls=CallSyntax(syntaxes.read_xml, opens=("<tool_call>", "<function="), close="</tool_call>"),
    reasoning=THINK_TAGS,
    other_markers=_RESULT_TAGS,
)

QWEN_3 = Family(
    "Qwen3",  # and Qwen2.5, Hermes and others that call in the same way
    signs=("<tool_call>", '"name": "', '"arguments": '),
    calls=CallSyntax(syntaxes.read_json, opens=("<tool_call>",), close="</tool_call>", ends_reasoning=False),
    reasoning=THINK_TAGS,
    other_markers=_RESULT_TAGS,
)

LLAMA_3 = Family(
    "Llama 3",
    signs=("<|start_header_id|>ipython<|end_header_id|>", '"parameters": '),
    calls=CallSyntax(syntaxes.read_json, opens=("<|python_tag|>",), bare=True),
    one_call_per_message=True,
    # In the user's message, the tools come with an order to answer it with a call.
    variables={"tools_in_user_message": False},
)

_MISTRAL_CALLS = CallSyntax(syntaxes.read_mistral, opens=("[TOOL_CALLS]",))

MISTRAL_REASONING = Family(
    "Mistral with reasoning",
    signs=("[TOOL_CALLS]", "[THINK]"),
    calls=_MISTRAL_CALLS,
    reasoning=Reasoning("[THINK]", "[/THINK]", anywhere=True),
    other_markers=("[CALL_ID]", "[ARGS]"),
    reasoning_as="block",
    answer_after_results=True,
)

MISTRAL = Family(
    "Mistral",
    signs=("[TOOL_CALLS]",),
    calls=_MISTRAL_CALLS,
    other_markers=("[CALL_ID]", "[ARGS]"),
    answer_after_results=True,
)

# Any other template, such as Gemma 3's. It gets no tools, so they are described in the prompt.
OTHER = Family("other", reasoning=THINK_TAGS)

# What a model writes after such a description, whatever its back end.
PROMPTED = Family(
    "prompted",
    calls=CallSyntax(syntaxes.read_json, opens=("<tool_call>",), close="</tool_call>", bare=True),
    other_markers=_RESULT_TAGS,
)

KNOWN = (GPT_OSS, GEMMA_4, QWEN_3_5, QWEN_3, LLAMA_3, MISTRAL_REASONING, MISTRAL)


def family_of(template: str) -> Family:
    return next((family for family in KNOWN if all(sign in template for sign in family.signs)), OTHER)
