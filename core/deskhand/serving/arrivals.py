"""Which files have arrived in a folder, and whether a triggered agent made them itself."""

import fnmatch
import os
from collections.abc import Sequence
from typing import NamedTuple

from deskhand.common.skipped_names import is_key_file, is_litter
from deskhand.protocol.agents import Trigger
from deskhand.protocol.records import Finished, Started
from deskhand.store.audit import Row

LONGEST_CALL_SECONDS = 3600  # assumed for a call whose end is not known
_SLACK_SECONDS = 1.5  # a file system's times may be coarse


class Stamp(NamedTuple):
    size: int
    changed: float


def listing(trigger: Trigger) -> dict[str, Stamp]:
    """The files in a trigger's folder that match its patterns, by name."""
    patterns = trigger.pattern.casefold().replace(";", " ").replace(",", " ").split() or ["*"]
    stamps = {}
    with os.scandir(trigger.folder) as entries:
        for entry in entries:
            if not entry.is_file() or is_litter(entry.name) or is_key_file(entry.name):
                continue
            if any(fnmatch.fnmatchcase(entry.name.casefold(), pattern) for pattern in patterns):
                status = entry.stat()
                stamps[entry.name] = Stamp(status.st_size, changed=max(status.st_mtime, status.st_ctime))
    return stamps


def is_own_output(path: str, changed: float, turns: Sequence[Sequence[Row]]) -> bool:
    """Whether one of these turns made the file.

    A file tool names what it wrote. Code and MCP tools do not, so whatever appeared while they ran counts.
    """
    return any(_names_file(rows, path) or _had_unseen_effects(rows, changed) for rows in turns)


def _names_file(rows: Sequence[Row], path: str) -> bool:
    changes = [row.record.change for row in rows if isinstance(row.record, Finished)]
    return any(change.path == path for change in changes if change)


def _had_unseen_effects(rows: Sequence[Row], moment: float) -> bool:
    """Whether a call ran at that moment whose changes are not on record."""
    end_times = {row.record.call: row.time for row in rows if isinstance(row.record, Finished)}
    for row in rows:
        started = row.record
        if not isinstance(started, Started) or started.repeatable:
            continue
        if started.opaque or started.call not in end_times:
            end = end_times.get(started.call, row.time + LONGEST_CALL_SECONDS)
            if row.time - _SLACK_SECONDS <= moment <= end + _SLACK_SECONDS:
                return True
    return False
