"""E-mail, with the text of its attachments."""

import email
import email.policy
import io
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from deskhand.common.decoding import decode
from deskhand.common.messages import message
from deskhand.documents import formats, limits
from deskhand.documents.blocks import Block, Document, Source, UnreadableError
from deskhand.documents.readers import contained, markup, plain
from deskhand.protocol.base import Value

_BODY_TYPES = ("text/plain", "text/html", "multipart/")  # the last only where its boundaries are missing


class _Attachment(Value):
    name: str
    data: bytes
    charset: str | None = None


def read_eml(source: Source) -> Document:
    return Document(blocks_of(limits.text_bytes(source.path), source))


def blocks_of(data: bytes, source: Source) -> list[Block]:
    """A message in MIME. The first block is its subject."""
    mail: Any = email.message_from_bytes(data, policy=email.policy.default)
    if mail.get_content_type() in ("multipart/encrypted", "application/pkcs7-mime"):
        raise UnreadableError(message("document.encrypted_mail", "encrypted: save a decrypted copy"))
    attachments = []
    for part in mail.walk():  # this also enters forwarded messages
        if not part.is_multipart() and (name := part.get_filename()):
            attachments.append(_Attachment(name, part.get_payload(decode=True), part.get_content_charset()))
    return [*_letter(mail), *_attachment_blocks(attachments, source)]


def read_msg(source: Source) -> Document:
    import oxmsg

    mail = oxmsg.Message.load(str(source.path))
    fields = {
        "From": str(email.policy.default.header_factory("Subject", mail.sender or "")),  # decodes =?UTF-8?…
        "To": ", ".join(f"{person.name} <{person.email_address}>" for person in mail.recipients),
        "Date": str(mail.sent_date or ""),
    }
    body = markup.parse(mail.html_body or "").blocks or plain.paragraphs((mail.body or "").replace("\r\n", "\n"))
    files = [file for file in mail.attachments if file.attached_by_value]
    attachments = [_Attachment(file.file_name or "", file.file_bytes or b"") for file in files]
    return Document([*_head(mail.subject, fields), *body, *_attachment_blocks(attachments, source)])


def _letter(mail: Any) -> Iterator[Block]:
    fields = {name: str(mail.get(name, "")) for name in ("From", "To", "Cc", "Date")}
    yield from _head(str(mail.get("Subject", "")), fields)
    yield from _body(mail)


def _head(subject: str, fields: dict[str, str]) -> list[Block]:
    lines = [f"{name}: {value}" for name, value in fields.items() if value]
    return [Block(subject, "heading", level=1), Block("\n".join(lines))]


def _body(part: Any) -> list[Block]:
    kind = part.get_content_type()
    if kind == "message/rfc822" and part.is_multipart():
        return [block for forwarded in part.get_payload() for block in _letter(forwarded)]
    if kind == "multipart/alternative" and part.is_multipart():
        # The last form is the richest: only HTML has tables and struck-out text.
        return next(filter(None, map(_body, reversed(list(part.iter_parts())))), [])
    if part.is_multipart():  # some programs cut the text in pieces around its attachments
        return [block for inner in part.get_payload() for block in _body(inner)]
    if not kind.startswith(_BODY_TYPES) or part.get_filename():
        return []
    text = decode(part.get_payload(decode=True) or b"", part.get_content_charset())
    return markup.parse(text).blocks if kind == "text/html" else plain.paragraphs(text)


def _attachment_blocks(attachments: list[_Attachment], source: Source) -> Iterator[Block]:
    allowances = contained.allowances(source, [(file.name, len(file.data)) for file in attachments])
    for file, allowance in zip(attachments, allowances, strict=True):
        content = _content(file, source, allowance)
        yield from contained.under_heading(content, f"Attachment: {file.name}", f"attachment {file.name}", level=2)


def _content(file: _Attachment, source: Source, allowance: int) -> list[Block]:
    if PurePosixPath(file.name).suffix.lower() not in formats.BY_SUFFIX:
        return []
    try:
        return contained.read(source, file.name, io.BytesIO(file.data), allowance, file.charset).blocks
    except UnreadableError as error:
        return [Block(f"(not read, {error.reason})")]
