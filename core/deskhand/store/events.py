"""The append-only, hash-chained event table and its word index."""

import hashlib
import os
import re
import sqlite3
import time

import msgspec

from deskhand.protocol.records import Answered, Asked, Finished, Held, Record, Started
from deskhand.store import format_2
from deskhand.system.text import CJK

SALT_BYTES = 12
_decoder: msgspec.json.Decoder[Record] = msgspec.json.Decoder(Record)
_CJK_CHARACTER = re.compile(f"([{CJK}])")
_TOKEN = re.compile(r"[^\W_]+")


def decode(payload: str) -> Record:
    return format_2.with_ids(_decoder.decode(payload))


def append(connection: sqlite3.Connection, turn: int, record: Record) -> None:
    kind = str(record.__struct_config__.tag)
    now = time.time()
    payload = msgspec.json.encode(record)
    salt = os.urandom(SALT_BYTES)
    digest = _digest(salt, payload)
    previous = connection.execute("SELECT chain FROM events ORDER BY id DESC LIMIT 1").fetchone()
    chain = _link(previous[0] if previous else b"", turn, kind, now, digest)
    event = connection.execute(
        "INSERT INTO events (turn, kind, time, payload, salt, digest, chain) VALUES (?, ?, ?, ?, ?, ?, ?)",
        (turn, kind, now, payload.decode(), salt, digest, chain),
    ).lastrowid
    if words := _words(record):
        connection.execute("INSERT INTO event_words (rowid, words) VALUES (?, ?)", (event, words))
    if isinstance(record, Held) or (isinstance(record, Started) and not record.repeatable):
        connection.execute("INSERT OR IGNORE INTO open_calls VALUES (?, ?)", (record.call, turn))
    elif isinstance(record, Finished):
        connection.execute("DELETE FROM open_calls WHERE id = ?", (record.call,))


def erase(connection: sqlite3.Connection, conversation: str) -> None:
    """Remove a conversation's content. Its rows stay, so the chain still holds."""
    with_content = "turn IN (SELECT id FROM turns WHERE conversation = ?) AND payload IS NOT NULL"
    for event, payload in connection.execute(f"SELECT id, payload FROM events WHERE {with_content}", (conversation,)):
        if words := _words(decode(payload)):
            connection.execute(
                "INSERT INTO event_words (event_words, rowid, words) VALUES ('delete', ?, ?)", (event, words)
            )
    connection.execute(f"UPDATE events SET payload = NULL, salt = NULL WHERE {with_content}", (conversation,))
    connection.execute(
        "DELETE FROM open_calls WHERE turn IN (SELECT id FROM turns WHERE conversation = ?)", (conversation,)
    )
    connection.execute("DELETE FROM requests WHERE conversation = ?", (conversation,))
    connection.execute("DELETE FROM items WHERE json_extract(value, '$.conversation') = ?", (conversation,))
    # Deleted words stay in the index's segments until these are merged.
    connection.execute("INSERT INTO event_words (event_words) VALUES ('optimize')")


def first_broken(connection: sqlite3.Connection) -> int | None:
    """The id of the first event that does not match its hashes."""
    previous = b""
    rows = connection.execute("SELECT id, turn, kind, time, payload, salt, digest, chain FROM events ORDER BY id")
    for event, turn, kind, moment, payload, salt, digest, chain in rows:
        altered = payload is not None and _digest(salt or b"", payload.encode()) != digest
        if altered or chain != _link(previous, turn, kind, moment, digest):
            return int(event)
        previous = chain
    return None


def prefix_phrase(word: str) -> str:
    """Returns a word of the user's as a quoted FTS5 prefix phrase, so that none of it is syntax."""
    tokens = _TOKEN.findall(_spaced(word))
    if not tokens:
        return '""'  # matches nothing
    return f'"{" ".join(tokens)}" *'


def _digest(salt: bytes, payload: bytes) -> bytes:
    return hashlib.sha256(salt + payload).digest()


def _link(previous: bytes, turn: int, kind: str, moment: float, digest: bytes) -> bytes:
    return hashlib.sha256(previous + f"{turn} {kind} {moment!r} ".encode() + digest).digest()


def _words(record: Record) -> str:
    """Returns what a search of conversations can find: their own questions and answers, and not a team's."""
    if isinstance(record, Asked | Answered) and not record.thread:
        return _spaced(record.text)
    return ""


def _spaced(text: str) -> str:
    # With each CJK character a token, a phrase query finds any word without a dictionary.
    return _CJK_CHARACTER.sub(r" \1 ", text)
