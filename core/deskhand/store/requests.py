"""The exact requests that went to the cloud. Each repeats the one before, so only what is new is stored."""

import hashlib
import sqlite3
from collections.abc import Sequence
from typing import Any

import msgspec

KEY_LENGTH = 24  # hexadecimal digits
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
    field = _messages_field(body)
    frame = body | {field: body[field][:1]}
    frame_key = _store_chain(connection, conversation, [frame])
    messages_key = _store_chain(connection, conversation, body[field][1:])
    return frame_key, messages_key


def load(connection: sqlite3.Connection, conversation: str, frame_key: str, messages_key: str) -> dict[str, Any] | None:
    """Returns None if the request was erased."""
    frames = _load_chain(connection, conversation, frame_key)
    if not frames:
        return None
    body: dict[str, Any] = frames[0]
    body[_messages_field(body)] += _load_chain(connection, conversation, messages_key)
    return body


def _messages_field(body: dict[str, Any]) -> str:
    return "messages" if "messages" in body else "input"  # the Responses API has its own name for them


def _store_chain(connection: sqlite3.Connection, conversation: str, values: Sequence[object]) -> str:
    """Returns the key of the last value. Each key is a digest of its value and of all those before it."""
    rows = []
    key = ""
    for value in values:
        encoded = msgspec.json.encode(value)
        parent = key
        key = hashlib.sha256(parent.encode() + encoded).hexdigest()[:KEY_LENGTH]
        rows.append((conversation, key, parent, encoded.decode()))
    for row in reversed(rows):
        inserted = connection.execute("INSERT OR IGNORE INTO requests VALUES (?, ?, ?, ?)", row).rowcount
        if not inserted:  # then all before it are stored too
            break
    return key


def _load_chain(connection: sqlite3.Connection, conversation: str, key: str) -> list[Any]:
    return [msgspec.json.decode(value) for (value,) in connection.execute(_ANCESTORS, (conversation, key))]
