"""The share of an answer's statements that its passages support, as judged by the model."""

import re
from collections.abc import Sequence

from deskhand.agent import prompt
from deskhand.agent.turn_messages import listing
from deskhand.common.citations import MARKER
from deskhand.middleware.chain import Model
from deskhand.models.interface import Delta, Request
from deskhand.protocol.library import Hit
from deskhand.run.numbering import Numbering
from deskhand.system import resources
from deskhand.system.text import estimate_tokens

MAX_STATEMENTS = 10
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")
_VERDICT = re.compile(r"\W*(?:(yes\b|是|支持)|no\b|否|不)", re.IGNORECASE)


async def faithfulness(model: Model, question: str, hits: Sequence[Hit]) -> float | None:
    """None if the answer made no statement that the model gave a verdict on."""
    passages = Numbering().number(hits)
    request = Request(prompt.for_question(question, passages).messages, 1024, False)
    answer = "".join([part.text async for part in model.stream(request) if isinstance(part, Delta)])
    statements = [text.strip() for text in _SENTENCE_END.split(MARKER.sub("", answer)) if estimate_tokens(text) >= 3]
    verdicts = []
    for statement in statements[:MAX_STATEMENTS]:
        asked = resources.prompt("faithfulness", passages=listing(passages), statement=statement)
        if verdict := _VERDICT.match(await model.complete(asked, 8)):
            verdicts.append(bool(verdict[1]))
    return sum(verdicts) / len(verdicts) if verdicts else None
