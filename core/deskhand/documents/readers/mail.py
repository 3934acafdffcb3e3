"""E-mail, with the text of its attachments."""

import email
import email.policy
import tempfile
from collections.abc import Iterable
from pathlib import Path, PurePath
from typing import Any

from msgspec.structs import replace

from deskhand.common.decoding import decode
from deskhand.documents import readers
from deskhand.documents.blocks import Block, Document, UnreadableError
from deskhand.documents.readers import markup, plain

_NESTED_MAIL = (".eml", ".mht", ".mhtml", ".msg")


def read_eml(path: Path) -> Document:
    return _message(email.message_from_bytes(readers.text_bytes(path), policy=email.policy.default))


def _message(message: Any) -> Document:
    if message.get_content_type() in ("multipart/encrypted", "application/pkcs7-mime"):
        raise UnreadableError("encrypted: save a decrypted copy")
    blocks, files = [], []
    for part in message.walk():  # this also enters forwarded messages
        if part.get_filename() and not part.is_multipart():
            files.append((part.get_filename(), part.get_payload(decode=True)))
        elif part is message or part.get("From"):
            fields = {name: str(part.get(name, "")) for name in ("From", "To", "Cc", "Date")}
            body = part.get_body(("plain", "html"))
            # Declared charsets are often wrong: "gb2312" usually means GB18030.
            text = decode(body.get_payload(decode=True)) if body else ""
            blocks += _letter(str(part.get("Subject", "")), fields, text, body and body.get_content_subtype() == "html")
    return Document(blocks + _attachments(files))


def read_msg(path: Path) -> Document:
    from oxmsg import Message

    message = Message.load(str(path))
    fields = {
        "From": str(email.policy.default.header_factory("Subject", message.sender or "")),  # decodes =?UTF-8?…
        "To": ", ".join(f"{person.name} <{person.email_address}>" for person in message.recipients),
        "Date": str(message.sent_date or ""),
    }
    blocks = _letter(message.subject, fields, message.body or message.html_body or "", html=not message.body)
    files = [(file.file_name or "", file.file_bytes or b"") for file in message.attachments if file.attached_by_value]
    return Document(blocks + _attachments(files))


def _letter(subject: str, fields: dict[str, str], body: str, html: bool) -> list[Block]:
    head = Block("\n".join(f"{name}: {value}" for name, value in fields.items() if value))
    blocks = markup.parse(body).blocks if html else plain.paragraphs(body.replace("\r\n", "\n"))
    return [Block(subject, "heading", 1), head, *blocks]


def _attachments(files: Iterable[tuple[str, bytes]]) -> list[Block]:
    blocks = []
    for name, data in files:
        suffix, place = PurePath(name).suffix.lower(), f"attachment {name}"
        blocks.append(Block(f"Attachment: {name}", place=place))
        if suffix in (".txt", *readers.READERS) and suffix not in _NESTED_MAIL:
            with tempfile.TemporaryDirectory() as folder:
                (copy := Path(folder, f"attachment{suffix}")).write_bytes(data)
                try:
                    found = (first := readers.read(copy)).blocks
                    found += [block for part in range(1, first.parts) for block in readers.read(copy, part).blocks]
                except UnreadableError as reason:
                    found = [Block(f"(not read, {reason})")]
            blocks += [replace(block, page=None, place=place, level=block.level + 1) for block in found]
    return blocks
