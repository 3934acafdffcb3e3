"""Making a prompt fit. Every step is a record in the log, so the user sees it."""

from msgspec.structs import replace

from deskhand.agent.budget import Budget
from deskhand.agent.prompt import Prompt, listing
from deskhand.agent.thread import Thread
from deskhand.middleware.chain import Model
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Compacted, Finished, Noted, Retrieved, Shelved
from deskhand.system import resources
from deskhand.system.text import quoted

KEPT_SHARE = 0.25  # of the room, for the latest turns to stay word for word
PASSAGE_SHARE = 0.7
SHORT_RESULT = 300  # characters
LEFT_OUT = Noted("Some passages were left out to fit the model's context.")


async def shrink(place: Thread, prompt: Prompt, model: Model, budget: Budget) -> bool:
    """Give up the least valuable part. False when only the question is left."""
    retrieved = place.own.last(Retrieved)
    passages = retrieved.passages if retrieved and not retrieved.notes else ()
    crowding = len(passages) > 1 and budget.tokens(listing(passages)) > PASSAGE_SHARE * budget.room
    if prompt.earlier_detail:
        last = next((found for turn in reversed(place.turns) if (found := turn.last(Compacted))), Compacted())
        await place.record(last)
    elif prompt.earlier and not crowding:
        await _summarise(place, prompt, model, budget)
    elif results := _shelvable(place)[:-1]:
        await place.record(Shelved(tuple(results[: len(results) // 2 + 1])))
    elif retrieved and len(passages) > 1:
        kept = passages[: len(passages) * 2 // 3]
        if retrieved.coverage != "search":
            kept = tuple(passages[at * len(passages) // len(kept)] for at in range(len(kept)))
        coverage = retrieved.coverage if retrieved.coverage == "search" else "excerpts"
        await place.record(replace(retrieved, passages=kept, coverage=coverage))
        if LEFT_OUT not in place.own.records:
            await place.record(LEFT_OUT)
    else:
        return False
    return True


def _shelvable(place: Thread) -> list[str]:
    """This turn's long tool results, oldest first."""
    shelved = {call for record in place.own.all(Shelved) for call in record.calls}
    long = (one.call for one in place.own.all(Finished) if len(one.text) > SHORT_RESULT or one.passages)
    return [call for call in long if call not in shelved]


async def _summarise(place: Thread, prompt: Prompt, model: Model, budget: Budget) -> None:
    place.working("compacting")
    texts = [f"User: {turn.asked_text}\nAssistant: {turn.answer}" for turn in prompt.earlier]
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
    await place.record(Compacted(summary, prompt.earlier[count - 1].id))
