"""Making a prompt fit. Every step is a record in the log, so the user sees it."""

from msgspec.structs import replace

from deskhand.agent.budget import Budget
from deskhand.agent.prompt import Prompt, listing, quoted
from deskhand.agent.session import TurnSession
from deskhand.models.chat import ChatModel
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Compacted, Noted, Retrieved
from deskhand.system import resources

KEPT_SHARE = 0.25  # of the room, for the latest turns to stay word for word
PASSAGE_SHARE = 0.7
LEFT_OUT = Noted("Some passages were left out to fit the model's context.")


async def shrink(session: TurnSession, prompt: Prompt, model: ChatModel, budget: Budget) -> bool:
    """Give up the least valuable part. False when only the question is left."""
    retrieved = session.turn.last(Retrieved)
    passages = retrieved.passages if retrieved and not retrieved.notes else ()
    crowding = len(passages) > 1 and budget.tokens(listing(passages)) > PASSAGE_SHARE * budget.room
    if prompt.earlier_passages:
        last = next((found for turn in reversed(session.turns) if (found := turn.last(Compacted))), Compacted())
        await session.record(last)
    elif prompt.earlier and not crowding:
        await _summarise(session, prompt, model, budget)
    elif retrieved and len(passages) > 1:
        kept = passages[: len(passages) * 2 // 3]
        if retrieved.coverage != "search":
            kept = tuple(passages[at * len(passages) // len(kept)] for at in range(len(kept)))
        coverage = retrieved.coverage if retrieved.coverage == "search" else "excerpts"
        await session.record(replace(retrieved, passages=kept, coverage=coverage))
        if LEFT_OUT not in session.turn.records:
            await session.record(LEFT_OUT)
    else:
        return False
    return True


async def _summarise(session: TurnSession, prompt: Prompt, model: ChatModel, budget: Budget) -> None:
    session.working("compacting")
    texts = [f"User: {turn.question.text}\nAssistant: {turn.answer}" for turn in prompt.earlier]
    count, kept = len(texts), 0.0
    while count > 1 and (kept := kept + budget.tokens(texts[count - 1])) < KEPT_SHARE * budget.room:
        count -= 1
    limit, summary, text = min(600, budget.room // 6), prompt.summary, "\n\n".join(texts[:count])
    share = 0.6
    while text:  # in pieces: the turns may have been written for a model with a larger context
        length = max(1, int(len(text) * min(1, share * budget.room / budget.tokens(text))))
        request = resources.prompt("summary", text=quoted(f"{summary}\n\n{text[:length]}".strip()), words=limit // 2)
        try:
            summary = await model.complete(request, limit)
        except DeskhandError as error:
            if error.problem.kind != "too_long" or (share := share / 2) < 0.05:
                raise
            continue
        if not summary:
            raise DeskhandError(
                "server", "The model wrote no summary of this long chat.", "Retry, or start a new chat."
            )
        text = text[length:]
    await session.record(Compacted(summary, prompt.earlier[count - 1].id))
