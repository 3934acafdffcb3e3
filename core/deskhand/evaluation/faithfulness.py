"""The share of an answer's statements that its passages support, as judged by the model."""

import re
from collections.abc import Sequence

from deskhand.agent import prompt
from deskhand.agent.turn_messages import listing
from deskhand.checking import splitting
from deskhand.common.citations import MARKER
from deskhand.middleware.chain import Model
from deskhand.models.interface import Delta, Request
from deskhand.protocol.library import Hit
from deskhand.run.numbering import Numbering
from deskhand.system import resources
from deskhand.system.text import estimate_tokens

MAX_STATEMENTS = 10
MIN_STATEMENT_TOKENS = 3
ANSWER_TOKENS = 1024
VERDICT_TOKENS = 8
_VERDICT = re.compile(r"\W*(?:(?P<supported>yes\b|是|支持)|no\b|否|不)", re.IGNORECASE)


async def faithfulness(model: Model, question: str, hits: Sequence[Hit]) -> float | None:
    """None if the answer made no statement that the model gave a verdict on."""
    passages = Numbering().number(hits)
    request = Request(prompt.for_question(question, passages).messages, max_tokens=ANSWER_TOKENS, think=False)
    answer = "".join([part.text async for part in model.stream(request) if isinstance(part, Delta)])
    verdicts = []
    for statement in _statements(answer)[:MAX_STATEMENTS]:
        judging = resources.prompt("faithfulness", passages=listing(passages), statement=statement)
        reply = await model.complete(judging, VERDICT_TOKENS)
        if verdict := _VERDICT.match(reply):
            verdicts.append(verdict["supported"] is not None)
    return verdicts.count(True) / len(verdicts) if verdicts else None


def _statements(answer: str) -> list[str]:
    text = MARKER.sub("", answer)
    sentences = [text[span.start : span.end] for span in splitting.spans(text)]
    return [sentence for sentence in sentences if estimate_tokens(sentence) >= MIN_STATEMENT_TOKENS]
