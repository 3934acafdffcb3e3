"""OCR goes first to the pages that a question is about to use."""

from deskhand.library.catalog import FileVersion
from deskhand.library.indexing.ocr import pages_for
from deskhand.library.rows import Found
from deskhand.protocol.library import Hit
from tests.support import files


def test_named_files_come_first_and_then_the_pages_near_a_hit():
    waiting = [
        FileVersion(id=1, size=1, changed=1, path="/logbook.pdf", scans=(1, 8, 9, 11, 30)),
        FileVersion(id=2, size=1, changed=1, path="/tide_tables.pdf", scans=(1, 2)),
        FileVersion(id=3, size=1, changed=1, path="/charts.pdf", scans=(1,)),
    ]
    found = Found([Hit("/logbook.pdf", 10, "High water", 1)])
    pages = pages_for("When is high water in the Tide Tables?", found, waiting)
    assert [(file.id, number) for file, number in pages] == [(2, 1), (2, 2), (1, 9), (1, 11), (1, 8)]


async def test_an_answer_gets_the_scan_that_its_question_names(app, model, docs, monkeypatch):
    monkeypatch.setattr("deskhand.library.library.SCANS_FIRST_SECONDS", 100)
    files.pdf(docs / "tenancy.pdf", files.LEASE[1:2], scanned=[1])
    files.pdf(docs / "other.pdf", files.LEASE[:1], scanned=[1])
    await app.index(docs)
    indexer = await app.engine._library.open("default")
    assert not await indexer.read_scans_first("The tenancy?", Found([]), seconds=0.01)

    model.say("Three months [1].")
    turn = await app.ask("What is the notice period in the tenancy?")
    assert "three months" in turn.citations[0].hit.text
    listed = await app.files()
    assert (listed["tenancy.pdf"].state, listed["other.pdf"].state) == ("ready", "scanning")
