"""Keeps what the model has read, so that going back to a chat does not mean reading it again."""

import array
import contextlib
import ctypes
import hashlib
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

import llama_cpp

from deskhand.models import prompt_cache
from deskhand.models.prompt_cache import SHARED

WORTH_LOADING = 32  # tokens
KEPT_OPENINGS = 4
MAX_IN_MEMORY = 1 << 30
_HEADER = 12  # bytes: magic, version and the number of tokens


def common(first: Sequence[int], second: Sequence[int]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((at for at, (one, other) in pairs if one != other), min(len(first), len(second)))


class States:
    def __init__(self, llama: llama_cpp.Llama, model: str, folder: str, limit: int) -> None:
        self._llama, self._folder, self._limit = llama, Path(folder), limit
        self._model = hashlib.sha256(
            f"{model} {os.stat(model).st_mtime_ns} {llama_cpp.__version__}".encode()
        ).hexdigest()[:12]
        self.owner, self.unsaved = "", False
        self._temporary: tuple[str, list[int], ctypes.Array[ctypes.c_uint8]] | None = None  # never on disk

    @property
    def tokens(self) -> list[int]:
        return list(self._llama.input_ids[: self._llama.n_tokens].tolist())

    def switch(self, owner: str, wanted: list[int]) -> None:
        """Load whichever state has most of `wanted`."""
        if owner != self.owner:
            self.save()
        self.owner, best = owner, self._usable(self.tokens, wanted) + WORTH_LOADING
        if self._temporary and self._temporary[0] == owner and self._usable(self._temporary[1], wanted) > best:
            _, tokens, data = self._temporary
            return self._loaded(tokens, llama_cpp.llama_state_seq_set_data(self._llama.ctx, data, len(data), 0))
        files = [*(self._folder / SHARED).glob(f"{self._model}-*"), *[self._path(owner)] * bool(owner)]
        found = [(self._usable(tokens := self._tokens_in(file), wanted), tokens, file) for file in files]
        if (chosen := max(found, default=None)) and chosen[0] > best:
            _, tokens, file = chosen
            out, count = (llama_cpp.llama_token * len(tokens))(), ctypes.c_size_t()
            size = llama_cpp.llama_state_seq_load_file(
                self._llama.ctx, os.fsencode(file), 0, out, len(out), ctypes.byref(count)
            )
            self._loaded(list(out), size)
            with contextlib.suppress(OSError):
                os.utime(file) if size else file.unlink()

    def save(self) -> None:
        unsaved, self.unsaved = self.unsaved, False
        if not (unsaved and self.owner and self._limit and self._llama.n_tokens > WORTH_LOADING):
            return
        if not prompt_cache.is_temporary(self.owner):
            return self._write(self._path(self.owner))
        if (size := llama_cpp.llama_state_seq_get_size(self._llama.ctx, 0)) <= MAX_IN_MEMORY:
            llama_cpp.llama_state_seq_get_data(self._llama.ctx, data := (ctypes.c_uint8 * size)(), size, 0)
            self._temporary = (self.owner, self.tokens, data)

    def lacks_opening(self, tokens: list[int]) -> bool:
        return bool(self._limit) and len(tokens) > WORTH_LOADING and not self._opening(tokens).exists()

    def save_opening(self) -> None:
        """What every chat begins with, for new chats after a restart."""
        self._write(self._opening(self.tokens))
        for old in prompt_cache.newest_first(self._folder / SHARED)[KEPT_OPENINGS:]:
            old.unlink(missing_ok=True)

    def forget(self, conversation: str) -> None:
        if prompt_cache.conversation_of(self.owner) == conversation:
            llama_cpp.llama_memory_clear(llama_cpp.llama_get_memory(self._llama.ctx), True)
            self.owner, self._llama.n_tokens = "", 0
        if self._temporary and prompt_cache.conversation_of(self._temporary[0]) == conversation:
            self._temporary = None

    def _usable(self, held: list[int], wanted: list[int]) -> int:
        """A recurrent model cannot go back to an earlier token."""
        same, model = common(held, wanted[:-1]), self._llama.model
        rewinds = not (llama_cpp.llama_model_is_recurrent(model) or llama_cpp.llama_model_is_hybrid(model))
        return same if rewinds or same == len(held) else 0

    def _loaded(self, tokens: list[int], size: int) -> None:
        if not size:
            llama_cpp.llama_memory_clear(llama_cpp.llama_get_memory(self._llama.ctx), False)
        self._llama.n_tokens = len(tokens) if size else 0
        self._llama.input_ids[: len(tokens)] = tokens

    def _path(self, owner: str) -> Path:
        return (
            self._folder
            / prompt_cache.conversation_of(owner)
            / f"{self._model}-{hashlib.sha256(owner.encode()).hexdigest()[:12]}"
        )

    def _opening(self, tokens: list[int]) -> Path:
        return self._folder / SHARED / f"{self._model}-{hashlib.sha256(array.array('i', tokens)).hexdigest()[:12]}"

    def _tokens_in(self, path: Path) -> list[int]:
        with contextlib.suppress(OSError, ValueError), path.open("rb") as file:
            if (count := int.from_bytes(file.read(_HEADER)[-4:], "little")) <= len(self._llama.input_ids):
                return array.array("i", file.read(4 * count)).tolist()
        return []

    def _write(self, path: Path) -> None:
        """A cache must never be what fails an answer, or what fills the disk."""
        size, tokens = llama_cpp.llama_state_seq_get_size(self._llama.ctx, 0), self.tokens
        partial = path.with_name(f".{os.getpid()}")
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            if size > min(self._limit, shutil.disk_usage(path.parent).free // 4):
                return
            listed = (llama_cpp.llama_token * len(tokens))(*tokens)
            if llama_cpp.llama_state_seq_save_file(self._llama.ctx, os.fsencode(partial), 0, listed, len(tokens)):
                partial.replace(path)
            partial.unlink(missing_ok=True)
            prompt_cache.trim(self._folder, self._limit)
