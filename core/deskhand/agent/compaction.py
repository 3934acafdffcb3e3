"""Making a prompt fit. Every step is a record in the log, so the user sees it."""

from collections.abc import Sequence

from msgspec.structs import replace

from deskhand.agent.budget import Budget, evenly_spread
from deskhand.agent.notes import note_once
from deskhand.agent.prompt import Prompt
from deskhand.agent.turn_messages import as_dialogue, listing
from deskhand.common.messages import message
from deskhand.middleware.chain import Model
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Compacted, Finished, Retrieved, Shelved
from deskhand.run.context import RunContext
from deskhand.system import resources
from deskhand.system.text import quoted

# Shares of the room in the context.
KEPT_SHARE = 0.25  # for the latest turns, which stay word for word
PASSAGE_SHARE = 0.7
PIECE_SHARE = 0.6  # for the text that is summarised at a time
SMALLEST_PIECE_SHARE = 0.05

MAX_SUMMARY_TOKENS = 600
SHORT_RESULT = 300  # characters
LEFT_OUT = message("agent.passages_left_out", "Some passages were left out to fit the model's context.")


async def shrink(context: RunContext, prompt: Prompt, model: Model, budget: Budget) -> bool:
    """Gives up the least valuable part of a prompt. False when only the question is left."""
    if prompt.earlier_detail:
        # Repeated in this turn, it takes the passages and tool results from the turns since.
        await context.record(_latest_compaction(context.visible_turns))
        return True

    retrieved = context.own_turn.last(Retrieved)
    passages = retrieved.passages if retrieved and not retrieved.notes else ()
    passages_crowd = len(passages) > 1 and budget.tokens(listing(passages)) > PASSAGE_SHARE * budget.room
    if prompt.earlier and not passages_crowd:
        await _summarise_earlier_turns(context, prompt, model, budget)
        return True

    if older_results := _long_results(context.own_turn)[:-1]:
        await context.record(Shelved(tuple(older_results[: len(older_results) // 2 + 1])))
        return True

    if retrieved and len(passages) > 1:
        await context.record(_with_fewer_passages(retrieved))
        await note_once(context, LEFT_OUT, within=[context.own_turn])
        return True
    return False


def _latest_compaction(turns: Sequence[Turn]) -> Compacted:
    for turn in reversed(turns):
        if compacted := turn.last(Compacted):
            return compacted
    return Compacted()


def _long_results(turn: Turn) -> list[str]:
    """The calls whose long results are still in the prompt, oldest first."""
    shelved = {call for record in turn.all(Shelved) for call in record.calls}
    long = [finished for finished in turn.all(Finished) if len(finished.text) > SHORT_RESULT or finished.passages]
    return [finished.call for finished in long if finished.call not in shelved]


def _with_fewer_passages(retrieved: Retrieved) -> Retrieved:
    """Two thirds of them: the best of a search, or an even spread of a whole text."""
    count = len(retrieved.passages) * 2 // 3
    if retrieved.coverage == "search":
        return replace(retrieved, passages=retrieved.passages[:count])
    kept = tuple(evenly_spread(retrieved.passages, count))
    paths = {passage.hit.path for passage in kept}
    read = tuple(path for path in retrieved.read if path in paths)
    dropped = tuple(path for path in retrieved.read if path not in paths)
    return replace(retrieved, passages=kept, coverage="excerpts", read=read, unread=(*dropped, *retrieved.unread))


async def _summarise_earlier_turns(context: RunContext, prompt: Prompt, model: Model, budget: Budget) -> None:
    context.working("compacting")
    dialogues = [as_dialogue(turn) for turn in prompt.earlier]
    count = _count_to_summarise(dialogues, budget)
    summary = await _extended_summary(prompt.summary, "\n\n".join(dialogues[:count]), model, budget)
    await context.record(Compacted(summary, through=prompt.earlier[count - 1].id))


def _count_to_summarise(dialogues: Sequence[str], budget: Budget) -> int:
    """All but the latest few, and at least one."""
    kept_tokens = 0.0
    for count in range(len(dialogues), 1, -1):
        kept_tokens += budget.tokens(dialogues[count - 1])
        if kept_tokens >= KEPT_SHARE * budget.room:
            return count
    return 1


async def _extended_summary(summary: str, text: str, model: Model, budget: Budget) -> str:
    """The text is read in pieces, as it may have been written for a model with a larger context."""
    max_tokens = min(MAX_SUMMARY_TOKENS, budget.room // 6)
    share = PIECE_SHARE
    while text:
        fraction_that_fits = min(1, share * budget.room / budget.tokens(text))
        length = max(1, int(len(text) * fraction_that_fits))
        piece = f"{summary}\n\n{text[:length]}".strip()
        request = resources.prompt("summary", text=quoted(piece), words=max_tokens // 2)
        try:
            summary = await model.complete(request, max_tokens)
        except DeskhandError as error:
            share /= 2
            if error.problem.kind != "too_long" or share < SMALLEST_PIECE_SHARE:
                raise
            continue
        if not summary:
            cause = message("agent.no_summary", "The model wrote no summary of this long chat.")
            raise DeskhandError("server", cause, message("agent.retry_or_new_chat", "Retry, or start a new chat."))
        text = text[length:]
    return summary
