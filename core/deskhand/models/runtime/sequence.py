"""The tokens that the model has read, kept in step with its cache whatever happens.

A plain model can drop its last tokens at any time. A sliding-window layer has forgotten what an earlier token would
attend to, and a recurrent layer has one state for all that it has read. Such a model goes back only to a checkpoint:
a copy of those layers, made in passing.
"""

import contextlib
import threading
from collections.abc import Callable, Collection, Iterator

import llama_cpp

from deskhand.models.fit import BATCH, CPU_BATCH
from deskhand.models.runtime.context import Context, LlamaError
from deskhand.models.runtime.outline import Outline

MOST_CHECKPOINTS = 16
# Checkpoints of earlier turns serve only an edit of those turns, so they get little memory.
CHECKPOINT_SHARE = 0.1  # of the weights
LEAST_CHECKPOINT_BYTES = 16 << 20


class Sequence:
    def __init__(self, model: llama_cpp.llama_model_p, context: Context) -> None:
        self.context = context
        self.tokens: list[int] = []
        self.checkpoints: dict[int, bytearray] = {}  # by the number of tokens
        self.extra_cells = 0
        self.recurrent: bool = llama_cpp.llama_model_is_recurrent(model) or llama_cpp.llama_model_is_hybrid(model)
        self._window: int = llama_cpp.llama_model_n_swa(model)
        self._checkpoint_bytes = max(LEAST_CHECKPOINT_BYTES, CHECKPOINT_SHARE * llama_cpp.llama_model_size(model))
        self._undo: dict[int, bytearray] = {}  # a recurrent model's checkpoint from before its last batch

    @property
    def needs_checkpoints(self) -> bool:
        return self.recurrent or self._window > 0

    def outline(self, *, once_saved: bool = False) -> Outline:
        """A state that was saved has nothing from before its window."""
        length = len(self.tokens)
        oldest = max(0, length - self._window) if once_saved else self.context.oldest_position()
        if self.recurrent:
            shortest = length
        elif self._window and oldest > 0:
            shortest = min(length, oldest + self._window)
        else:
            shortest = 0
        return Outline(
            tokens=self.tokens.copy(),
            shortest=shortest,
            checkpoints=tuple(self.checkpoints),
            extra_cells=self.extra_cells,
        )

    def clear(self, *, wipe: bool = False) -> None:
        self.tokens = []
        self.checkpoints = {}
        self.extra_cells = 0
        self._undo = {}
        self.context.clear(wipe=wipe)

    def replace(self, outline: Outline, checkpoints: dict[int, bytearray], restore: Callable[[], bool]) -> bool:
        """With a saved state, which `restore` puts into the context. If that fails, the sequence is empty."""
        self.clear()
        self.reserve(len(outline.tokens) + outline.extra_cells + 1)
        if not restore():
            self.clear()
            return False
        self.tokens = outline.tokens.copy()
        self.checkpoints = checkpoints.copy()
        self.extra_cells = outline.extra_cells
        return True

    def reserve(self, cells: int) -> None:
        try:
            self.context.reserve(cells)
        except (LlamaError, MemoryError):
            self.clear()
            raise

    def rewind(self, length: int) -> None:
        """To `length` tokens, or to the nearest length before it that the model can go back to."""
        if length < len(self.tokens):
            self._go_back(length if length in self._undo else self.outline().nearest(length))

    def read(self, tokens: list[int], stop: threading.Event) -> None:
        """Text of any length. The last token gets logits. After a stop, the batches that were finished stay."""
        size = BATCH if self.context.on_gpu else CPU_BATCH
        self.reserve(len(self.tokens) + self.extra_cells + len(tokens))
        for start in range(0, len(tokens), size):
            batch = tokens[start : start + size]
            with self.adding(batch, stop):
                self.context.decode(batch, len(self.tokens), outputs=1)

    @contextlib.contextmanager
    def adding(self, tokens: list[int], stop: threading.Event) -> Iterator[None]:
        """Around a call that has llama.cpp read `tokens`, for which there must be room."""
        if stop.is_set():
            raise LlamaError("stopped")
        self._prepare_undo()
        with self._recovering(), self.context.stopping_at(stop):
            yield
        self.tokens += tokens
        self._undo = {}

    def step(self, token: int, draft: list[int]) -> None:
        """Reads a token and a guess at the next ones, all with logits. `keep` then takes back what was wrong."""
        tokens = [token, *draft]
        self.reserve(len(self.tokens) + self.extra_cells + len(tokens))
        if draft:
            self._prepare_undo()
        with self._recovering():
            self.context.decode(tokens, len(self.tokens), outputs=len(tokens))
        self.tokens += tokens

    def keep(self, length: int, stop: threading.Event) -> None:
        """Ends a step with exactly `length` tokens. A recurrent model has to read those of the step again."""
        if length < len(self.tokens):
            kept = self.tokens[:length]
            self.rewind(min(self._undo, default=length))
            self.read(kept[len(self.tokens) :], stop)
        self._undo = {}

    def checkpoint(self, needed: Collection[int]) -> None:
        """Makes one here. Others may have to go for it, but not those at the `needed` lengths."""
        length = len(self.tokens)
        if not self.needs_checkpoints or length in self.checkpoints:
            return
        room = min(MOST_CHECKPOINTS, self._checkpoint_bytes // max(1, self.context.state_size(partial=True)))
        spare = [one for one in self.checkpoints if one not in needed]
        while spare and len(self.checkpoints) >= room:
            least_useful = min(spare, key=self._tokens_saved_by)
            spare.remove(least_useful)
            del self.checkpoints[least_useful]
        self.checkpoints[length] = self.context.state(partial=True)

    def _tokens_saved_by(self, checkpoint: int) -> int:
        return checkpoint - max((other for other in self.checkpoints if other < checkpoint), default=0)

    def _prepare_undo(self) -> None:
        length = len(self.tokens)
        if self.recurrent and length:
            self._undo = {length: self.checkpoints.get(length) or self.context.state(partial=True)}

    @contextlib.contextmanager
    def _recovering(self) -> Iterator[None]:
        """A batch that ends early leaves some recurrent layers ahead of the others."""
        try:
            yield
        except LlamaError:
            length = len(self.tokens)
            if self.recurrent:
                length = max([*self._undo, *self.checkpoints], default=0)
            self._go_back(length)
            raise

    def _go_back(self, length: int) -> None:
        """To a length that the model can go back to."""
        checkpoint = self._undo.get(length) or self.checkpoints.get(length)
        restored = checkpoint is None or self.context.restore(checkpoint, partial=True)
        if not (length and restored and self.context.cut(length)):
            extra_cells = self.extra_cells  # still those of the prompt that is being read
            self.clear()
            self.extra_cells = extra_cells
            return
        del self.tokens[length:]
        self.checkpoints = {at: state for at, state in self.checkpoints.items() if at <= length}
        self._undo = {}
