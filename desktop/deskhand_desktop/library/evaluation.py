"""The dialog that compares two retrieval settings."""

from collections.abc import Coroutine
from typing import Any

from PySide6.QtWidgets import QCheckBox, QDialog, QSpinBox, QStackedWidget, QWidget

from deskhand.protocol.base import DeskhandError
from deskhand.protocol.evaluation import Evaluate, EvaluationProgress, Setting, WriteQuestions
from deskhand.protocol.library import CollectionStatus, IndexProgress, Method
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.chart import BarChart
from deskhand_desktop.ui.layouts import column, panel, row
from deskhand_desktop.ui.theme import GAP
from deskhand_desktop.ui.widgets import Button, Label, choice, field, text_area
from deskhand_desktop.wording import collection_name, count, progress_text

_STAGES = {"keywords": "Keywords", "vectors": "Vectors", "steering": "File names", "rerank": "Rerank", "hyde": "HyDE"}


class SettingRow(QWidget):
    def __init__(self, name: str, *stages: str) -> None:
        super().__init__()
        self._name, self.embedder = name, field(placeholder=tr("Another embedder (optional)"))
        self.stages = {stage: QCheckBox(tr(title)) for stage, title in _STAGES.items()}
        for stage in stages:
            self.stages[stage].setChecked(True)
        self.setLayout(
            row(Label(name, "heading", False), *self.stages.values(), self.embedder, gap=12, grow=self.embedder)
        )

    def setting(self) -> Setting:
        chosen = {stage: box.isChecked() for stage, box in self.stages.items()}
        if not (chosen["keywords"] or chosen["vectors"]):
            raise DeskhandError("input", tr("Setting {} needs keywords or vectors.").format(self._name))
        return Setting(self._name, Method(**chosen), self.embedder.text().strip() or None)


class EvaluationDialog(QDialog):
    def __init__(self, parent: QWidget, link: Link, status: CollectionStatus) -> None:
        super().__init__(parent)
        self._link, self._collection, self._busy = link, status.collection.id, False
        self.setWindowTitle(tr("Evaluate retrieval"))
        self.resize(780, 620)
        self.source = choice(
            [
                (tr("My questions about “{}”").format(collection_name(status.collection)), 0),
                (tr("A BEIR-style set"), 1),
            ],
            name=tr("Questions"),
        )
        self.questions = text_area(placeholder=tr("One a line:  How long is the notice period? | lease.pdf | 4"))
        self.dataset = field(placeholder=tr("A folder with corpus.jsonl, queries.jsonl and qrels"))
        self.write = Button(tr("Let the model write 20"), on=lambda: self._start(self._write()))
        browse = Button(tr("Choose…"), on=lambda: link.spawn(self._browse()))
        inputs = QStackedWidget()
        inputs.addWidget(panel(column(self.questions, row(self.write, None))))
        inputs.addWidget(panel(column(row(self.dataset, browse), None)))
        self.source.currentIndexChanged.connect(inputs.setCurrentIndex)
        self.settings = (SettingRow("A", "keywords", "vectors", "steering", "rerank"), SettingRow("B", "keywords"))
        self.k = QSpinBox(minimum=1, maximum=100, value=10, prefix="k = ")
        self.k.setAccessibleName(tr("Hits that count"))
        self.faithfulness = QCheckBox(tr("Also judge answers (the default model reads the passages)"))
        self.chart, self.status = BarChart(lambda value: f"{value:.3f}", top=1), Label(selectable=True)
        self.button = Button(
            tr("Run"), look="primary", on=lambda: link.cancel(self) if self._busy else self._start(self._run())
        )
        footer = row(self.status, Button(tr("Close"), on=self.reject), self.button, grow=self.status)
        options = row(self.k, self.faithfulness, None, gap=12)
        self.setLayout(
            column(
                self.source,
                inputs,
                *self.settings,
                options,
                self.chart,
                footer,
                gap=12,
                margins=5 * GAP // 2,
                grow=inputs,
            )
        )
        self.chart.hide()

    async def run(self) -> None:
        forget = self._link.on(EvaluationProgress, self._progress), self._link.on(IndexProgress, self._indexing)
        try:
            await dialogs.shown(self)
        finally:
            for stop_listening in forget:
                stop_listening()
            self._link.cancel(self)

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        async def guarded() -> None:
            self._show_busy(True)
            try:
                await work
            except DeskhandError as error:
                self.status.say(str(error), "danger")
            except BaseException:
                self.status.say(tr("Stopped."))
                raise
            finally:
                self._show_busy(False)

        self.status.say(tr("Working…"))
        self._link.spawn(guarded(), replacing=self)

    def _show_busy(self, busy: bool) -> None:
        self._busy = busy
        self.button.present(tr("Stop") if busy else tr("Run"))
        self.write.setEnabled(not busy)

    async def _write(self) -> None:
        written = await self._link.call(WriteQuestions(self._collection))
        self.questions.setPlainText(f"{self.questions.toPlainText()}\n{written}".strip())
        self.status.say(tr("These questions are model-written. Edit any that seem unfair."))

    async def _run(self) -> None:
        dataset = (self.dataset.text().strip() or ".") if self.source.currentIndex() else None
        settings, questions = tuple(each.setting() for each in self.settings), self.questions.toPlainText()
        command = Evaluate(
            settings, dataset, self._collection, questions, self.k.value(), faithfulness=self.faithfulness.isChecked()
        )
        report = await self._link.call(command)
        self.chart.present(
            {f"{scores.setting} · {scores.milliseconds:.0f} ms": scores.metrics for scores in report.scores}
        )
        self.status.say(tr("Means over {}.").format(count(report.questions, "question")))

    async def _browse(self) -> None:
        for path in await dialogs.pick_folder(self, tr("Choose a set")):
            self.dataset.setText(path)

    def _progress(self, event: EvaluationProgress) -> None:
        self.status.say(f"{translated(event.step)}: {event.done} / {event.total}")

    def _indexing(self, event: IndexProgress) -> None:
        if self._busy and event.progress.stage != "idle":
            self.status.say(progress_text(event.progress))
