"""The exact requests that went to the cloud. Each repeats the one before, so only what is new is stored."""

import hashlib
import sqlite3
from collections.abc import Sequence
from typing import Any

import msgspec

_ANCESTORS = """
    WITH RECURSIVE parts (parent, value, depth) AS (
        SELECT parent, value, 0 FROM requests WHERE conversation = ?1 AND key = ?2
        UNION ALL SELECT requests.parent, requests.value, depth + 1 FROM requests JOIN parts
        ON conversation = ?1 AND key = parts.parent
    ) SELECT value FROM parts ORDER BY depth DESC
"""


def store(connection: sqlite3.Connection, conversation: str, body: dict[str, Any]) -> tuple[str, str]:
    """Returns the keys of the frame and of the messages.

    The first message is in the frame: it holds the date, and a new day must not store all the others again.
    """
    frame = body | {"messages": body["messages"][:1]}
    return _chain(connection, conversation, [frame]), _chain(connection, conversation, body["messages"][1:])


def load(connection: sqlite3.Connection, conversation: str, frame: str, messages: str) -> dict[str, Any] | None:
    frames, rest = (
        [msgspec.json.decode(value) for (value,) in connection.execute(_ANCESTORS, (conversation, key))]
        for key in (frame, messages)
    )
    return frames[0] | {"messages": frames[0]["messages"] + rest} if frames else None


def _chain(connection: sqlite3.Connection, conversation: str, values: Sequence[object]) -> str:
    rows, key = [], ""
    for value in map(msgspec.json.encode, values):
        parent, key = key, hashlib.sha256(key.encode() + value).hexdigest()[:24]
        rows.append((key, parent, value))
    for *keys, value in reversed(rows):
        insert = "INSERT OR IGNORE INTO requests VALUES (?, ?, ?, ?)"
        if not connection.execute(insert, (conversation, *keys, value.decode())).rowcount:
            break
    return key
