"""Keeps what the model has read, so that going back to a chat does not mean reading it again."""

import contextlib
import hashlib
import os
import shutil
from pathlib import Path
from typing import NamedTuple

import llama_cpp

from deskhand.models import prompt_cache
from deskhand.models.prompt_cache import SHARED, SUFFIX
from deskhand.models.runtime import state_file
from deskhand.models.runtime.outline import Outline
from deskhand.models.runtime.sequence import Sequence
from deskhand.models.runtime.values import Load

WORTH_LOADING = 32  # tokens
KEPT_OPENINGS = 10
MAX_IN_MEMORY = 1 << 30
DISK_SHARE = 0.25  # of the free space, for one state


class _InMemory(NamedTuple):
    """A temporary chat's state, which never goes to the disk."""

    owner: str
    outline: Outline
    state: bytearray
    checkpoints: dict[int, bytearray]


class States:
    def __init__(self, sequence: Sequence, load: Load) -> None:
        self.unsaved = False  # the sequence has an answer that its owner's saved state lacks
        self._sequence = sequence
        self._folder = Path(load.cache_folder)
        self._limit = load.cache_bytes
        self._model = _fingerprint(load)
        self._owner = ""
        self._temporary: _InMemory | None = None

    def switch(self, owner: str, prompt: list[int], *, room: int) -> None:
        """Leaves the sequence with as much of the prompt's beginning as any state has, and with `room` cells."""
        if owner != self._owner:
            self.save()
        self._owner = owner
        usable = self._sequence.outline().usable_for(prompt)
        self._sequence.rewind(usable)
        self._sequence.reserve(room)  # now, when there is least to move
        self._load_better_state(prompt, to_beat=usable + WORTH_LOADING)
        self._sequence.rewind(self._sequence.outline().usable_for(prompt))

    def save(self) -> None:
        sequence = self._sequence
        worth_it = self.unsaved and self._owner and self._limit and len(sequence.tokens) > WORTH_LOADING
        self.unsaved = False
        if not worth_it:
            return
        if not prompt_cache.is_temporary(self._owner):
            self._write(self._path(self._owner))
        elif state_file.size_of(sequence) <= MAX_IN_MEMORY:
            self._temporary = _InMemory(
                owner=self._owner,
                outline=sequence.outline(once_saved=True),
                state=sequence.context.state(),
                checkpoints=sequence.checkpoints.copy(),
            )

    def lacks_opening(self, tokens: list[int]) -> bool:
        return bool(self._limit) and len(tokens) > WORTH_LOADING and not self._opening(tokens).exists()

    def save_opening(self) -> None:
        """The sequence holds what every chat begins with. It is kept for new chats after a restart."""
        self._write(self._opening(self._sequence.tokens))
        with contextlib.suppress(OSError):
            for old in prompt_cache.newest_first(self._folder / SHARED)[KEPT_OPENINGS:]:
                old.unlink()

    def forget(self, conversation: str) -> None:
        if prompt_cache.conversation_of(self._owner) == conversation:
            self._sequence.clear(wipe=True)
            self._owner = ""
        if self._temporary and prompt_cache.conversation_of(self._temporary.owner) == conversation:
            self._temporary = None

    def _load_better_state(self, prompt: list[int], *, to_beat: int) -> None:
        sequence = self._sequence
        held = self._temporary
        if held and held.owner == self._owner and held.outline.usable_for(prompt) > to_beat:
            sequence.replace(held.outline, held.checkpoints, lambda: sequence.context.restore(held.state))
            return
        usable = {path: self._usable_in(path, prompt) for path in self._files()}
        best = max(usable, key=usable.__getitem__, default=None)
        if best is None or usable[best] <= to_beat:
            return
        with contextlib.suppress(OSError):
            if state_file.load(sequence, best):
                os.utime(best)  # the states that were used least recently go first
            else:
                best.unlink()

    def _usable_in(self, path: Path, prompt: list[int]) -> int:
        if outline := state_file.outline_of(path):
            return outline.usable_for(prompt)
        with contextlib.suppress(OSError):
            path.unlink()  # a damaged opening would keep a sound one from being written
        return 0

    def _files(self) -> list[Path]:
        files = list((self._folder / SHARED).glob(f"{self._model}-*{SUFFIX}"))
        if self._owner:
            files.append(self._path(self._owner))
        return files

    def _path(self, owner: str) -> Path:
        return self._folder / prompt_cache.conversation_of(owner) / f"{self._model}-{_digest(owner)}{SUFFIX}"

    def _opening(self, tokens: list[int]) -> Path:
        return self._folder / SHARED / f"{self._model}-{_digest(tokens)}{SUFFIX}"

    def _write(self, path: Path) -> None:
        """A cache must never be what fails an answer, or what fills the disk."""
        partial = path.with_name(f".{os.getpid()}{SUFFIX}")
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            room = min(self._limit, DISK_SHARE * shutil.disk_usage(path.parent).free)
            if state_file.size_of(self._sequence) > room:
                return
            try:
                state_file.write(self._sequence, partial)
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)
            prompt_cache.trim(self._folder, self._limit)


def _fingerprint(load: Load) -> str:
    """Of all that a state's numbers depend on."""
    files = []
    for path in filter(None, (load.path, load.projector)):
        status = os.stat(path)
        files.append((path, status.st_size, status.st_mtime_ns))
    return _digest((files, load.context, llama_cpp.__version__))


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]
