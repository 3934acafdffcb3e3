"""An answer as a column of prose and code cards."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QWidget

from deskhand_desktop.chat import markdown
from deskhand_desktop.chat.formulas import FormulaText
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.layouts import column, row
from deskhand_desktop.ui.rich_text import FittedText
from deskhand_desktop.ui.theme import GAP, tokens
from deskhand_desktop.ui.widgets import Button, OneLine, styled


class CodeCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._piece, self._shown = markdown.Piece(0, code=""), ("", "", "")
        self._language, self._text = OneLine(look="muted"), FittedText()
        copy = Button(symbol="copy", look="flat", tip=tr("Copy code"), on=self._copy)
        self._text.setAccessibleName(tr("Code"))
        top = row(self._language, copy, grow=self._language)
        styled(self, "card").setLayout(column(top, self._text, gap=2, margins=(12, 4, 6, 10)))

    def present(self, piece: markdown.Piece) -> None:
        if (wanted := (piece.code or "", piece.language, tokens().code_style)) != self._shown:
            self._piece, self._shown = piece, wanted
            self._language.setText(piece.language)
            self._text.present(markdown.highlighted(*wanted))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._piece.code:
            self.present(self._piece)
        super().changeEvent(event)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._piece.code or "")


class AnswerView(QWidget):
    cited = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._column = column(gap=GAP)
        self.setLayout(self._column)
        self._views: list[FittedText | CodeCard] = []
        self._settled_views, self._settled_lines = 0, 0

    def present(self, text: str, labels: Mapping[int, str], growing: bool = False) -> None:
        """While the text is `growing` at its end, all but its last piece is left as it is."""
        if not growing:
            self._settled_views, self._settled_lines = 0, 0
        pieces = markdown.pieces(text.split("\n", self._settled_lines)[-1], labels)
        for index, piece in enumerate(pieces, self._settled_views):
            if index < len(self._views) and isinstance(self._views[index], CodeCard) != (piece.code is not None):
                self._drop_from(index)
            if index == len(self._views):
                self._add(piece)
            view = self._views[index]
            if isinstance(view, CodeCard):
                view.present(piece)
            else:
                view.labels = dict(labels)
                view.present(piece.html)
        self._drop_from(self._settled_views + len(pieces))
        if growing and pieces:
            self._settled_views += len(pieces) - 1
            self._settled_lines += pieces[-1].line

    def _add(self, piece: markdown.Piece) -> None:
        view = FormulaText() if piece.code is None else CodeCard()
        if isinstance(view, FittedText):
            view.cited.connect(self.cited)
        view.setAccessibleName(tr("Answer"))
        self._views.append(view)
        self._column.addWidget(view)

    def _drop_from(self, index: int) -> None:
        for view in self._views[index:]:
            view.hide()
            view.deleteLater()
        del self._views[index:]
