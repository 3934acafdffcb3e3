"""Declared charsets, from the bytes to the text that is indexed."""

import pytest

from deskhand.common.decoding import decode, encoding_of
from deskhand.documents import whole_text
from tests.support import files

# The text, how it is saved, and what the sender calls that.
DECLARED = [
    ("£40", "latin-1", "iso-8859-1"),
    ("500 €", "iso8859-15", "ISO-8859-15"),
    ("500 €", "cp1252", "windows-1252"),
    ("Да", "koi8-r", "koi8-r"),
    ("谢谢", "gbk", "gbk"),  # these bytes are also valid UTF-8
    ("謝謝", "big5", "big5"),
    ("日本", "iso2022_jp", "iso-2022-jp"),
    ("中文", "utf-16-le", "utf-16le"),
    ("500 €", "utf-8-sig", "utf-8"),
    # Names that stand for a larger set.
    ("500 €", "cp1252", "iso-8859-1"),
    ("朱镕基", "gb18030", "gb2312"),
    ("㈱①", "cp932", "shift_jis"),
    ("똠방", "cp949", "euc-kr"),
    # Defaults and unknown names over UTF-8.
    ("500 €", "utf-8", "iso-8859-1"),
    ("500 €", "utf-8", "us-ascii"),
    ("500 €", "utf-8", "unknown-8bit"),
    ("500 €", "utf-8", "base64"),
    ("", "ascii", "gbk"),
]


@pytest.mark.parametrize(("text", "encoding", "charset"), DECLARED)
def test_a_declared_charset_gives_the_right_text(text, encoding, charset):
    assert decode(text.encode(encoding), charset) == text


def test_one_bad_byte_does_not_spoil_declared_text():
    assert decode("仓库 ".encode() + b"\xff" + " 访客".encode(), "utf-8") == "仓库 \ufffd 访客"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_a_file_can_be_written_back_in_its_own_encoding(encoding):
    text = "仓库的访客必须佩戴安全帽，并在门口登记。"
    assert text.encode(encoding_of(text.encode(encoding))) == text.encode(encoding)


def test_binary_data_is_refused():
    with pytest.raises(UnicodeError):
        decode(bytes(range(256)))


@pytest.mark.parametrize(("text", "charset"), [("£40", "iso-8859-1"), ("500 €", "iso-8859-15")])
def test_a_mails_body_and_attachment_are_read_as_they_declare(tmp_path, text, charset):
    head = f"--part\nContent-Type: text/plain; charset={charset}\nContent-Transfer-Encoding: 8bit\n"
    mail = (
        "Subject: Price\nContent-Type: multipart/mixed; boundary=part\n\n"
        f"{head}\n{text}\n"
        f"{head}Content-Disposition: attachment; filename=a.csv\n\n{text}\n--part--\n"
    )
    (tmp_path / "a.eml").write_bytes(mail.encode(charset))
    assert whole_text.text(str(tmp_path / "a.eml"), None).split("\n").count(text) == 2


@pytest.mark.parametrize("name", ["a.html", "a.txt", "a.md", "a.csv", "a.xml"])
def test_a_servers_charset_reaches_each_reader_of_text(tmp_path, name):
    (tmp_path / name).write_bytes("500 €".encode("iso8859-15"))
    assert whole_text.text(str(tmp_path / name), "iso-8859-15") == "500 €"


def test_markup_is_read_as_it_declares(tmp_path):
    prolog = "<?xml version='1.0' encoding='iso-8859-15'?><p>500 €</p>".encode("iso8859-15")
    (tmp_path / "a.xml").write_bytes(prolog)
    (tmp_path / "a.html").write_bytes("<meta charset=iso-8859-15><p>500 €</p>".encode("iso8859-15"))
    book = {
        "META-INF/container.xml": '<container><rootfile full-path="a.opf"/></container>',
        "a.opf": '<p><manifest><item id="a" href="a.xhtml"/></manifest><spine><itemref idref="a"/></spine></p>',
        "a.xhtml": prolog,
    }
    files.zipped(tmp_path / "a.epub", book)
    for name in ("a.xml", "a.html", "a.epub"):
        assert "500 €" in whole_text.text(str(tmp_path / name), None)
