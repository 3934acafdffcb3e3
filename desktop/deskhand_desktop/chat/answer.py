"""An answer as a column of prose and code cards."""

from PySide6.QtCore import QEvent, Signal
from PySide6.QtWidgets import QFrame, QWidget

from deskhand_desktop.chat import markdown
from deskhand_desktop.chat.annotations import Annotations
from deskhand_desktop.chat.prose import Prose
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.layouts import column, row
from deskhand_desktop.ui.rich_text import FittedText
from deskhand_desktop.ui.theme import GAP, tokens
from deskhand_desktop.ui.widgets import Button, OneLine, copy_to_clipboard, styled


class CodeCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._code = ""
        self._style = ""
        self._language = OneLine(look="muted")
        self._text = FittedText()
        copy = Button(symbol="copy", look="flat", tip=tr("Copy code"), on=lambda: copy_to_clipboard(self._code))
        self._text.setAccessibleName(tr("Code"))
        top = row(self._language, copy, grow=self._language)
        styled(self, "card").setLayout(column(top, self._text, gap=2, margins=(12, 4, 6, 10)))

    def present(self, code: str, language: str) -> None:
        style = tokens().code_style
        if code == self._code and language == self._language.text() and style == self._style:
            return
        self._code = code
        self._style = style
        self._language.setText(language)
        self._text.present(markdown.highlighted(code, language, style))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._code:
            self.present(self._code, self._language.text())
        super().changeEvent(event)


class AnswerView(QWidget):
    source_wanted = Signal(object, object)  # a Hit, and the quotes to highlight in it

    def __init__(self) -> None:
        super().__init__()
        self._column = column(gap=GAP)
        self.setLayout(self._column)
        self._views: list[Prose | CodeCard] = []
        self._text = ""
        self._annotations = Annotations()
        self._colours = tokens()
        self._settled_views = 0  # that a growing text no longer changes
        self._settled_lines = 0  # of the text, which those views show

    def present(self, text: str, annotations: Annotations, growing: bool = False) -> None:
        """While the text is `growing` at its end, all but its last piece is left as it is."""
        self._text = text
        self._annotations = annotations
        if not growing:
            self._settled_views = 0
            self._settled_lines = 0
        *_, unsettled = text.split("\n", self._settled_lines)
        pieces = markdown.pieces(annotations.with_placeholders(unsettled))
        for index, piece in enumerate(pieces, self._settled_views):
            view = self._view_at(index, is_code=piece.code is not None)
            if isinstance(view, CodeCard):
                view.present(annotations.in_code(piece.code or ""), piece.language)
            else:
                view.annotations = annotations
                view.present(annotations.in_prose(piece.html))
        self._drop_from(self._settled_views + len(pieces))
        if growing and pieces:
            self._settled_views += len(pieces) - 1
            self._settled_lines += pieces[-1].line

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._colours != tokens():
            self._colours = tokens()
            if self._annotations.notes:  # whose chips are drawn in the theme's colours
                self.present(self._text, self._annotations)
        super().changeEvent(event)

    def _view_at(self, index: int, *, is_code: bool) -> Prose | CodeCard:
        """The view that is there if it is of the right kind, or else a new one."""
        if index < len(self._views) and isinstance(self._views[index], CodeCard) == is_code:
            return self._views[index]
        self._drop_from(index)
        view = CodeCard() if is_code else Prose()
        if isinstance(view, Prose):
            view.source_wanted.connect(self.source_wanted)
        view.setAccessibleName(tr("Answer"))
        self._views.append(view)
        self._column.addWidget(view)
        return view

    def _drop_from(self, index: int) -> None:
        for view in self._views[index:]:
            view.hide()
            view.deleteLater()
        del self._views[index:]
