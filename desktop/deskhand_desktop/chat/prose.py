"""An answer's prose, whose chips explain themselves, open their sources and stay with copied text."""

from typing import Any

from PySide6.QtCore import QMimeData, QUrl, Signal
from PySide6.QtGui import QTextCharFormat, QTextCursor, QTextDocument, QTextFormat

from deskhand_desktop.chat import chips
from deskhand_desktop.chat.annotations import Annotations, Note
from deskhand_desktop.chat.formulas import FormulaText


class Prose(FormulaText):
    source_wanted = Signal(object, object)  # a Hit, and the quotes to highlight in it

    def __init__(self) -> None:
        super().__init__()
        self.annotations = Annotations()
        self.anchorClicked.connect(self._open_source)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        if QUrl(name).scheme() == chips.SCHEME:
            return chips.picture(QUrl(name), self.devicePixelRatioF())
        return super().loadResource(kind, name)

    def hint(self, url: QUrl) -> str:
        note = self._note(url)
        return note.hint if note else super().hint(url)

    def createMimeDataFromSelection(self) -> QMimeData:
        """Chips become text. Any part of an unsupported statement takes its mark along."""
        copy = QTextDocument()
        cursor = QTextCursor(copy)
        cursor.insertFragment(self.textCursor().selection())
        unsupported = None  # the statement whose mark is in place. The text is gone through backwards
        for start, end, style in reversed(_fragments(copy)):
            note = self._note(QUrl(style.anchorHref()))
            cursor.setPosition(start)
            cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
            if note and note.look == "unsupported":
                words = "" if style.isImageFormat() else cursor.selectedText().replace(chips.WORD_JOINER, "")
                if style.isImageFormat() or note is not unsupported:
                    words += f" {note.copied}"
                cursor.insertText(words, QTextCharFormat())
                unsupported = note
            elif note:
                is_joiner = cursor.selectedText() == chips.WORD_JOINER
                cursor.insertText(" " if is_joiner else note.copied, QTextCharFormat())
            elif style.isImageFormat():
                cursor.insertText(style.stringProperty(QTextFormat.Property.ImageAltText), QTextCharFormat())
        if self.annotations.preface:
            QTextCursor(copy).insertText(f"{self.annotations.preface} ", QTextCharFormat())
        data = QMimeData()
        data.setText(copy.toPlainText().lstrip("\n").rstrip())
        data.setHtml(copy.toHtml())
        return data

    def _open_source(self, url: QUrl) -> None:
        note = self._note(url)
        if note and note.hit:
            self.source_wanted.emit(note.hit, note.quotes)

    def _note(self, url: QUrl) -> Note | None:
        notes = self.annotations.notes
        is_known = url.scheme() == "cite" and url.path().isdecimal() and int(url.path()) < len(notes)
        return notes[int(url.path())] if is_known else None


def _fragments(document: QTextDocument) -> list[tuple[int, int, QTextCharFormat]]:
    """The start, end and style of each stretch of text that has one style."""
    fragments = []
    block = document.begin()
    while block.isValid():
        for stretch in block.textFormats():
            start = block.position() + stretch.start
            fragments.append((start, start + stretch.length, QTextCharFormat(stretch.format)))
        block = block.next()
    return fragments
