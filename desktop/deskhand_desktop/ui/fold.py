"""A heading that opens to show more. The content is built only when it is first opened."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from deskhand_desktop.ui.layouts import column, row
from deskhand_desktop.ui.widgets import Button


class Fold(QWidget):
    def __init__(self, title: str, build: Callable[[], QWidget]) -> None:
        super().__init__()
        self._title = title
        self._build = build
        self.content: QWidget | None = None
        self.button = Button(title, "caret-right", "flat", on=self.toggle)
        self._column = column(row(self.button, None), gap=4)
        self.setLayout(self._column)

    @property
    def is_open(self) -> bool:
        return self.content is not None and not self.content.isHidden()

    def toggle(self) -> None:
        opening = not self.is_open
        if self.content is None:
            self.content = self._build()
            self._column.addWidget(self.content)
        self.content.setVisible(opening)
        self.button.present(self._title, "caret-down" if opening else "caret-right")
