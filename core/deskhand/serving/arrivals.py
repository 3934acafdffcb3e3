"""Which files have arrived in a folder, and whether a triggered agent made them itself."""

import fnmatch
import os
from collections.abc import Sequence

from deskhand.library.indexing.scan import is_key_file, is_litter
from deskhand.protocol.agents import Trigger
from deskhand.protocol.records import Finished, Started
from deskhand.store.audit import Row

LONGEST_CALL, SLACK = 3600, 1.5  # seconds

Stamp = tuple[int, float]  # the size, and when it last changed


def listing(trigger: Trigger) -> dict[str, Stamp]:
    patterns = [pattern.casefold() for pattern in trigger.pattern.replace(";", ",").replace(",", " ").split()] or ["*"]
    with os.scandir(trigger.folder) as entries:
        files = [
            entry for entry in entries if entry.is_file() and not (is_litter(entry.name) or is_key_file(entry.name))
        ]
    wanted = (file for file in files if any(fnmatch.fnmatchcase(file.name.casefold(), pattern) for pattern in patterns))
    return {file.name: (file.stat().st_size, max(file.stat().st_mtime, file.stat().st_ctime)) for file in wanted}


def is_own_output(path: str, changed: float, turns: Sequence[Sequence[Row]]) -> bool:
    """A file tool names what it wrote. Code and MCP tools do not, so whatever appeared while they ran counts."""
    for rows in turns:
        ends = {row.record.call: row for row in rows if isinstance(row.record, Finished)}
        if any(
            isinstance(row.record, Finished) and row.record.change and row.record.change.path == path for row in rows
        ):
            return True
        for row in rows:
            if (
                isinstance(started := row.record, Started)
                and not started.repeatable
                and (started.opaque or started.call not in ends)
            ):
                end = ends[started.call].time if started.call in ends else row.time + LONGEST_CALL
                if row.time - SLACK <= changed <= end + SLACK:
                    return True
    return False
