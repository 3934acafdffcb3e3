"""A catalog in format 1, whose reasons are plain English."""

import contextlib
import sqlite3

from deskhand.engine import Engine
from deskhand.protocol import library
from tests.support import files
from tests.support.driver import Driver

OLD_REASON = 'damaged: Failed to open "bad.pdf" as 文件'


def rewrite_in_format_1(catalog):
    with contextlib.closing(sqlite3.connect(catalog, isolation_level=None)) as connection:
        connection.execute("UPDATE files SET reason = json_extract(reason, '$.text') WHERE reason != ''")
        connection.execute("UPDATE files SET reason = ? WHERE path LIKE '%bad.pdf'", (OLD_REASON,))
        connection.execute("UPDATE notes SET value = 1 WHERE name = 'version'")
        connection.executescript("DROP TABLE folders; DROP INDEX files_offline")
        for column in ("touched", "digest", "revision", "in_cloud", "outdated"):
            connection.execute(f"ALTER TABLE files DROP {column}")
        connection.execute("PRAGMA user_version = 1")


async def test_it_opens_whole_and_its_files_are_read_again_once(home, docs):
    files.write(docs, good_txt="aardvark", empty_txt=" ", bad_pdf="nonsense")
    async with Engine() as engine:
        await Driver(engine).index(docs)
    rewrite_in_format_1(home / "library" / "default" / "files.db")

    async with Engine() as engine:
        app = Driver(engine)
        listed = await app.files()
        assert {name: (file.state, str(file.reason)) for name, file in listed.items()} == {
            "good.txt": ("ready", ""),
            "empty.txt": ("failed", "empty: no text was found in it"),
            "bad.pdf": ("failed", OLD_REASON),
        }
        assert listed["empty.txt"].reason.id == "document.empty"
        assert await app.names("aardvark") == ["good.txt"]

        await app.call(library.FinishIndexing(keywords_only=True))
        assert {event.progress.total for event in app.seen(library.IndexProgress) if event.progress.total} == {3}
        listed = await app.files()
        assert listed["bad.pdf"].reason.id == "document.damaged"

        app.events.clear()
        await app.call(library.FinishIndexing(keywords_only=True))
        assert app.seen(library.IndexProgress) == []
