"""E-mail, with the text of its attachments."""

import email
import email.policy
import tempfile
from pathlib import Path, PurePath
from typing import Any

from msgspec.structs import replace

from deskhand.common.decoding import decode
from deskhand.common.messages import message
from deskhand.documents import formats, limits, parsing
from deskhand.documents.blocks import Block, Document, Source, UnreadableError
from deskhand.documents.readers import markup, plain
from deskhand.protocol.base import Value

_NESTED_MAIL = (".eml", ".mht", ".mhtml", ".msg")


class _Attachment(Value):
    name: str
    data: bytes
    charset: str | None = None


def read_eml(source: Source) -> Document:
    mail: Any = email.message_from_bytes(limits.text_bytes(source.path), policy=email.policy.default)
    if mail.get_content_type() in ("multipart/encrypted", "application/pkcs7-mime"):
        raise UnreadableError(message("document.encrypted_mail", "encrypted: save a decrypted copy"))
    blocks = []
    attachments = []
    for part in mail.walk():  # this also enters forwarded messages
        if part.get_filename() and not part.is_multipart():
            data = part.get_payload(decode=True)
            attachments.append(_Attachment(part.get_filename(), data, part.get_content_charset()))
        elif part is mail or part.get("From"):
            blocks += _mime_letter(part)
    for attachment in attachments:
        blocks += _attachment_blocks(attachment)
    return Document(blocks)


def read_msg(source: Source) -> Document:
    import oxmsg

    mail = oxmsg.Message.load(str(source.path))
    fields = {
        "From": str(email.policy.default.header_factory("Subject", mail.sender or "")),  # decodes =?UTF-8?…
        "To": ", ".join(f"{person.name} <{person.email_address}>" for person in mail.recipients),
        "Date": str(mail.sent_date or ""),
    }
    blocks = _letter(mail.subject, fields, mail.body or mail.html_body or "", is_html=not mail.body)
    for file in mail.attachments:
        if file.attached_by_value:
            blocks += _attachment_blocks(_Attachment(file.file_name or "", file.file_bytes or b""))
    return Document(blocks)


def _mime_letter(mail: Any) -> list[Block]:
    subject = str(mail.get("Subject", ""))
    fields = {name: str(mail.get(name, "")) for name in ("From", "To", "Cc", "Date")}
    body = mail.get_body(("plain", "html"))
    if not body:
        return _letter(subject, fields, "", is_html=False)
    text = decode(body.get_payload(decode=True), body.get_content_charset())
    return _letter(subject, fields, text, is_html=body.get_content_subtype() == "html")


def _letter(subject: str, fields: dict[str, str], body: str, is_html: bool) -> list[Block]:
    head = Block("\n".join(f"{name}: {value}" for name, value in fields.items() if value))
    blocks = markup.parse(body).blocks if is_html else plain.paragraphs(body.replace("\r\n", "\n"))
    return [Block(subject, "heading", level=1), head, *blocks]


def _attachment_blocks(attachment: _Attachment) -> list[Block]:
    place = f"attachment {attachment.name}"
    content = [replace(block, page=None, place=place, level=block.level + 1) for block in _content(attachment)]
    return [Block(f"Attachment: {attachment.name}", place=place), *content]


def _content(attachment: _Attachment) -> list[Block]:
    suffix = PurePath(attachment.name).suffix.lower()
    if suffix not in formats.BY_SUFFIX or suffix in _NESTED_MAIL:
        return []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        copy = Path(folder, f"attachment{suffix}")
        copy.write_bytes(attachment.data)
        try:
            return parsing.read_whole(copy, attachment.charset).blocks
        except UnreadableError as error:
            return [Block(f"(not read, {error.reason})")]
