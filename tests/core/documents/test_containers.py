"""Mail, mailboxes, notebooks and zip archives: each passage has its place, and opens there."""

import io
import json
import mailbox
import zipfile
from email.message import EmailMessage

import pytest

from deskhand.documents import limits, parsing, viewing, whole_text
from deskhand.documents.blocks import UnreadableError
from deskhand.documents.readers import archive, mbox
from deskhand.library.chunker import chunk
from deskhand.protocol.library import Hit
from tests.support import files


def hits(path):
    passages = [passage for part in range(parsing.read(path).parts) for passage in chunk(parsing.read(path, part))]
    return [Hit(str(path), each.page, each.body, score=1, heading=each.heading, place=each.place) for each in passages]


def hit_with(path, words):
    (hit,) = [hit for hit in hits(path) if words in hit.body]
    return hit


def opens_in_its_file(hit):
    blocks = viewing.view(hit, None, 800).blocks
    return len(blocks) > 1 and any(block.highlights for block in blocks)


def letter(subject, text, **options):
    mail = EmailMessage()
    mail["From"] = "desk@example.com"
    if subject:
        mail["Subject"] = subject
    mail.set_content(text, **options)
    return mail


def packed(entries):
    return files.zipped(io.BytesIO(), entries).getvalue()


def test_a_mails_html_is_preferred_and_text_after_an_attachment_is_kept(tmp_path):
    mail = letter("Offer", "Now 70 60")
    mail.add_alternative("<p>Now <s>70</s> 60</p>", subtype="html")
    mail.add_attachment(b"Item,Price\nRope,12\nHook,3", maintype="text", subtype="csv", filename="list.csv")
    mail.add_attachment("Regards from the yard", disposition="inline")
    mail.add_attachment(letter("Earlier", "The first offer"))
    (tmp_path / "a.eml").write_bytes(bytes(mail))
    text = whole_text.text(str(tmp_path / "a.eml"), None)
    assert "Now [struck out: 70] 60\nRegards from the yard\n# Earlier" in text
    assert text.count("The first offer") == 1
    assert [table.place for table in parsing.read_tables(tmp_path / "a.eml")] == ["attachment list.csv"]


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_each_message_of_a_mailbox_is_decoded_and_placed_in_any_part(tmp_path, monkeypatch, newline):
    monkeypatch.setattr(mbox, "PART_BYTES", 600)
    path = tmp_path / "all.mbox"
    box = mailbox.mbox(path)
    for number in range(1, 12):
        box.add(letter(f"Round {number}", "The gate is shut.\nFrom now on it stays so."))
    box.add(letter("", "仓库周五盘点", charset="gb2312", cte="base64"))
    with_file = letter("Plan", "Crème for the café", cte="quoted-printable")
    plan = files.pdf(tmp_path / "plan.pdf", ["Cover", "Dredging starts in May."]).read_bytes()
    with_file.add_attachment(plan, maintype="application", subtype="pdf", filename="plan.pdf")
    box.add(with_file)
    box.close()
    path.write_bytes(path.read_bytes().replace(b"\n", newline))

    assert parsing.read(path).parts > 3
    assert [hit.place for hit in hits(path) if "\nFrom now on" in hit.body] == [f"message {n}" for n in range(1, 12)]
    assert hit_with(path, "仓库周五盘点").heading == "all.mbox › (no subject)"
    assert hit_with(path, "Crème for the café").place == "message 13"
    dredging = hit_with(path, "Dredging")
    assert dredging.place == "message 13, attachment plan.pdf, page 2"
    assert opens_in_its_file(dredging)


def test_a_mailbox_goes_on_after_a_message_that_cannot_be_read(tmp_path):
    start = "From 17@xxx Tue Mar 03 09:00:00 +0000 2020\n"
    locked = "Content-Type: multipart/encrypted; boundary=b\n\n--b--\n\n"
    (tmp_path / "mbox").write_text(f"{start}{locked}{start}Subject: Hours\n\nFrom 9:00 we are open.\n")
    assert hit_with(tmp_path / "mbox", "not read, encrypted").place == "message 1"
    assert hit_with(tmp_path / "mbox", "From 9:00 we are open.").place == "message 2"
    (tmp_path / "a.mbox").write_text("Shopping list\n")
    with pytest.raises(UnreadableError, match="mailbox"):
        parsing.read(tmp_path / "a.mbox")


def test_a_notebook_gives_its_text_code_and_results_but_no_pictures(tmp_path):
    frame = "<table><thead><tr><th>Port<th>Ships</thead><tr><td>East<td>4<tr><td>West<td>6</table>"
    outputs = [
        {"output_type": "stream", "text": ["\x1b[1mloaded\x1b[0m\n"]},
        {"output_type": "display_data", "data": {"image/png": "QUJD" * 50, "text/plain": ["<Figure size 6x4>"]}},
        {"output_type": "execute_result", "data": {"text/html": [frame], "text/plain": ["Port Ships"]}},
        {"output_type": "error", "ename": "KeyError", "evalue": "'tide'", "traceback": []},
    ]
    cells = [
        {"cell_type": "markdown", "source": "# Traffic"},
        {"cell_type": "markdown", "source": ["Counted daily. ", "![map](data:image/png;base64,QUJDQUJD)"]},
        {"cell_type": "code", "source": ["load()\n", "show()"], "outputs": outputs},
    ]
    (tmp_path / "a.ipynb").write_text(json.dumps({"cells": cells}))
    prose, code = hits(tmp_path / "a.ipynb")
    assert (prose.place, prose.text) == ("cell 2", "Traffic\nCounted daily. map")
    assert code.body.split("\n\n") == [
        "load()\nshow()",
        "Output:\nloaded",
        "Port | Ships\nEast | 4\nWest | 6\nOutput:\nKeyError: 'tide'",
    ]
    assert opens_in_its_file(code)


def test_an_archives_members_are_read_as_in_a_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "PART_MEMBERS", 2)
    skipped = [".git/config", "web/node_modules/a.js", "id_rsa", "env2/pyvenv.cfg", "env2/lib/a.py", "../out.txt"]
    entries = dict.fromkeys(skipped, "never") | {
        "README": "Start with the plan.",
        "tool.bin": b"\0" * 9 + b"\1",
        "stock.csv": "Item,Count\nRope,12\nHook,3",
        "old.zip": packed({"notes/a.md": "The pier was tarred."}),
        "docs/plan.pdf": files.pdf(tmp_path / "plan.pdf", ["Cover", "Dredging starts in May."]).read_bytes(),
    }
    path = files.zipped(tmp_path / "a.zip", entries)
    assert not any("never" in hit.text for hit in hits(path))
    assert hit_with(path, "Start with").place == "file README"
    assert hit_with(path, "tool.bin (unsupported").heading.endswith("Not read in this archive")
    assert hit_with(path, "tarred").place == "file old.zip, file notes/a.md"
    assert hit_with(path, "Rope | 12").place == "file stock.csv, rows 1-3"
    dredging = hit_with(path, "Dredging")
    assert (dredging.place, dredging.heading) == ("file docs/plan.pdf, page 2", "a.zip › docs/plan.pdf")
    assert opens_in_its_file(dredging)


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
@pytest.mark.parametrize("name", ["合同/租赁协议.txt", "报告.txt", "会议纪要2024.txt"])
def test_names_that_are_not_marked_as_unicode_are_decoded(tmp_path, name, encoding):
    stand_in = "x" * (len(name.encode(encoding)) - 4) + ".txt"
    (tmp_path / "a.zip").write_bytes(packed({stand_in: "text"}).replace(stand_in.encode(), name.encode(encoding)))
    assert hit_with(tmp_path / "a.zip", "text").place == f"file {name}"


def test_deskhands_own_backup_is_not_read(tmp_path):
    with pytest.raises(UnreadableError, match="backup of Deskhand"):
        parsing.read(files.zipped(tmp_path / "a.zip", {"backup.json": "{}", "deskhand.db": "", "mcp.json": "{}"}))


def test_encrypted_members_are_named(tmp_path):
    def with_first_locked(entries):
        data = bytearray(packed(entries))
        data[data.index(zipfile.stringCentralDir) + 8] |= 1
        (tmp_path / "a.zip").write_bytes(data)
        return tmp_path / "a.zip"

    assert hit_with(with_first_locked({"pay.txt": "a", "open.txt": "b"}), "pay.txt (encrypted")
    with pytest.raises(UnreadableError, match=r"^encrypted: .* pay\.txt$"):
        parsing.read(with_first_locked({"pay.txt": "a"}))


def test_an_archive_keeps_its_limits_with_all_that_is_inside_it(tmp_path, monkeypatch):
    nested = packed({"a.txt": "core"})
    for _ in range(4):
        nested = packed({"inner.zip": nested})
    (tmp_path / "deep.zip").write_bytes(nested)
    assert hit_with(tmp_path / "deep.zip", "a.txt (too deep")

    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100_000)
    inner = packed({"a.txt": "word " * 12_000})
    assert hits(files.zipped(tmp_path / "one.zip", {"1.zip": inner}))[0].place == "file 1.zip, file a.txt"
    assert hit_with(files.zipped(tmp_path / "two.zip", {"1.zip": inner, "2.zip": inner}), "2.zip (too large")
    with pytest.raises(UnreadableError, match="unpacks to over"):
        parsing.read(files.zipped(tmp_path / "large.zip", {"a.txt": "word " * 30_000}))
    monkeypatch.setattr(archive, "MAX_MEMBERS", 2)
    with pytest.raises(UnreadableError, match="over 2 files"):
        parsing.read(files.zipped(tmp_path / "many.zip", {"a": "", "b": "", "c": ""}))
