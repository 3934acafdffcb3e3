"""The dialog that compares two retrieval settings."""

from collections.abc import Awaitable, Callable, Sequence

from PySide6.QtWidgets import QCheckBox, QDialog, QSpinBox, QStackedWidget, QWidget

from deskhand.common.messages import problem_text
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.evaluation import Evaluate, EvaluationProgress, Setting, WriteQuestions
from deskhand.protocol.library import CollectionStatus, IndexProgress, Method
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translatable, translated
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.chart import BarChart
from deskhand_desktop.ui.layouts import column, panel, row
from deskhand_desktop.ui.theme import GAP, scaled
from deskhand_desktop.ui.widgets import Button, Label, choice, field, text_area
from deskhand_desktop.wording import collection_name, count, progress_text

_SPACING = 3 * GAP // 2
_STAGES = {  # by their fields in Method
    "keywords": translatable("Keywords"),
    "vectors": translatable("Vectors"),
    "steering": translatable("File names"),
    "rerank": translatable("Rerank"),
    "hyde": "HyDE",
}


class SettingRow(QWidget):
    def __init__(self, name: str, checked: Sequence[str]) -> None:
        super().__init__()
        self._name = name
        self.stages = {stage: QCheckBox(tr(title)) for stage, title in _STAGES.items()}
        for stage in checked:
            self.stages[stage].setChecked(True)
        self.embedder = field(placeholder=tr("Another embedder (optional)"))
        title = Label(name, "heading", wrap=False)
        self.setLayout(row(title, *self.stages.values(), self.embedder, gap=_SPACING, grow=self.embedder))

    def setting(self) -> Setting:
        method = Method(**{stage: box.isChecked() for stage, box in self.stages.items()})
        if not (method.keywords or method.vectors):
            raise DeskhandError("input", tr("Setting {} needs keywords or vectors.").format(self._name))
        return Setting(self._name, method, embedder=self.embedder.text().strip() or None)


class EvaluationDialog(QDialog):
    def __init__(self, parent: QWidget, link: Link, status: CollectionStatus) -> None:
        super().__init__(parent)
        self._link = link
        self._collection = status.collection.id
        self._busy = False
        self.setWindowTitle(tr("Evaluate retrieval"))
        self.resize(scaled(780), 620)  # a small screen bounds the height, whatever the font

        own_questions = tr("My questions about “{}”").format(collection_name(status.collection))
        self.source = choice([(own_questions, "questions"), (tr("A BEIR-style set"), "dataset")], name=tr("Questions"))
        self.questions = text_area(placeholder=tr("One a line:  How long is the notice period? | lease.pdf | 4"))
        self._write_button = Button(tr("Let the model write 20"), on=lambda: self._start(self._write_questions))
        self.dataset = field(placeholder=tr("A folder with corpus.jsonl, queries.jsonl and qrels"))
        browse = Button(tr("Choose…"), on=lambda: link.spawn(self._browse()))
        inputs = QStackedWidget()
        inputs.addWidget(panel(column(self.questions, row(self._write_button, None))))
        inputs.addWidget(panel(column(row(self.dataset, browse), None)))
        self.source.currentIndexChanged.connect(inputs.setCurrentIndex)

        self.settings = (
            SettingRow("A", checked=("keywords", "vectors", "steering", "rerank")),
            SettingRow("B", checked=("keywords",)),
        )
        self.k = QSpinBox(minimum=1, maximum=100, value=10, prefix="k = ")
        self.k.setAccessibleName(tr("Hits that count"))
        self.faithfulness = QCheckBox(tr("Also judge answers (the default model reads the passages)"))
        options = row(self.k, self.faithfulness, None, gap=_SPACING)

        self.chart = BarChart(lambda value: f"{value:.3f}", top=1)
        self.status = Label(selectable=True)
        self._run_button = Button(tr("Run"), look="primary", on=self._run_or_stop)
        footer = row(self.status, Button(tr("Close"), on=self.reject), self._run_button, grow=self.status)

        parts = (self.source, inputs, *self.settings, options, self.chart, footer)
        self.setLayout(column(*parts, gap=_SPACING, margins=5 * GAP // 2, grow=inputs))
        self.chart.hide()

    async def run(self) -> None:
        stop_following_evaluation = self._link.on(EvaluationProgress, self._show_evaluation_progress)
        stop_following_indexing = self._link.on(IndexProgress, self._show_indexing_progress)
        try:
            await dialogs.shown(self)
        finally:
            stop_following_evaluation()
            stop_following_indexing()
            self._link.cancel(self)

    def _run_or_stop(self) -> None:
        if self._busy:
            self._link.cancel(self)
        else:
            self._start(self._evaluate)

    def _start(self, work: Callable[[], Awaitable[None]]) -> None:
        self.status.say(tr("Working…"))
        self._link.spawn(self._while_busy(work), replacing=self)

    async def _while_busy(self, work: Callable[[], Awaitable[None]]) -> None:
        self._set_busy(True)
        try:
            await work()
        except DeskhandError as error:
            self.status.say(problem_text(error.problem), "danger")
        except BaseException:
            self.status.say(tr("Stopped."))
            raise
        finally:
            self._set_busy(False)

    def _set_busy(self, busy: bool) -> None:
        self._busy = busy
        self._run_button.present(tr("Stop") if busy else tr("Run"))
        self._write_button.setEnabled(not busy)

    async def _write_questions(self) -> None:
        written = await self._link.call(WriteQuestions(self._collection))
        self.questions.setPlainText(f"{self.questions.toPlainText()}\n{written}".strip())
        self.status.say(tr("These questions are model-written. Edit any that seem unfair."))

    async def _evaluate(self) -> None:
        dataset = None
        if self.source.currentData() == "dataset":
            dataset = self.dataset.text().strip() or "."
        command = Evaluate(
            settings=tuple(setting_row.setting() for setting_row in self.settings),
            dataset=dataset,
            collection=self._collection,
            questions=self.questions.toPlainText(),
            k=self.k.value(),
            faithfulness=self.faithfulness.isChecked(),
        )
        report = await self._link.call(command)
        series = {f"{scores.setting} · {scores.milliseconds:.0f} ms": scores.metrics for scores in report.scores}
        self.chart.present(series)
        self.status.say(tr("Means over {}.").format(count(report.questions, "question")))

    async def _browse(self) -> None:
        for path in await dialogs.pick_folder(self, tr("Choose a set")):
            self.dataset.setText(path)

    def _show_evaluation_progress(self, event: EvaluationProgress) -> None:
        self.status.say(f"{translated(event.step)}: {event.done} / {event.total}")

    def _show_indexing_progress(self, event: IndexProgress) -> None:
        if self._busy and event.progress.stage != "idle":
            self.status.say(progress_text(event.progress))
