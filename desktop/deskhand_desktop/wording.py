"""Phrases that the window and the command line share."""

import json
import os
import re
import time
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePath
from typing import Literal

from deskhand.common import places
from deskhand.common.table_text import split_cells
from deskhand.protocol.activity import Verdict
from deskhand.protocol.library import DEFAULT_COLLECTION, Collection, Hit, Progress
from deskhand.protocol.model_facts import ModelFacts
from deskhand.protocol.model_store import CatalogModel, Fit, Hardware, ModelFile
from deskhand.protocol.models import EndpointReport, ModelInfo
from deskhand.protocol.records import Arguments
from deskhand.protocol.settings import DOLLARS, Currency
from deskhand.protocol.statements import Quote, Statement
from deskhand.protocol.upkeep import Backup, Check
from deskhand_desktop.translation import tr, translatable, translated

Noun = Literal[
    "chat",
    "event",
    "file",
    "grant",
    "item",
    "model",
    "passage",
    "pattern",
    "personal detail",
    "question",
    "tool",
    "word",
]

MEGABYTE = 1_000_000
GIGABYTE = 1_000_000_000
MINUTE = 60
HOUR = 60 * MINUTE
SHOWN_HASH_LENGTH = 32

EVENT_KINDS = {
    "asked": translatable("Question"),
    "shown": translatable("Images"),
    "planned": translatable("Plan"),
    "retrieved": translatable("Retrieval"),
    "sent": translatable("Sent out"),
    "answered": translatable("Model call"),
    "requested": translatable("Tool call"),
    "held": translatable("Held"),
    "decided": translatable("Decision"),
    "started": translatable("Tool started"),
    "finished": translatable("Tool result"),
    "undone": translatable("Undo"),
    "guarded": translatable("Guardrail"),
    "assigned": translatable("Agent"),
    "offered": translatable("Routing"),
    "compacted": translatable("Compaction"),
    "shelved": translatable("Shelving"),
    "noted": translatable("Notice"),
    "rated": translatable("Rating"),
    "ended": translatable("End"),
}
VERDICTS = {"fits": translatable("Fits"), "tight": translatable("Tight"), "too_large": translatable("Too large")}
CHECK_STATES = {"ok": translatable("OK"), "note": translatable("Note"), "failed": translatable("Failed")}
UNKNOWN_CALL = translatable(
    "Deskhand stopped while this was running, so it may or may not have taken effect. Check before you run it again."
)
_STAGES = {
    "text": translatable("Reading files: {done:,} of {total:,}"),
    "ocr": translatable("Reading scanned pages: {done:,} of {total:,}"),
    "context": translatable("Writing context: {done:,} of {total:,} passages"),
    "download": translatable("Downloading a search model: {done:,} of {total:,} MB"),
    "vectors": translatable("Adding search by meaning: {done:,} of {total:,} passages"),
}
_SINGULAR_AND_PLURAL: dict[Noun, tuple[str, str]] = {
    "chat": (translatable("{:,} chat"), translatable("{:,} chats")),
    "event": (translatable("{:,} event"), translatable("{:,} events")),
    "file": (translatable("{:,} file"), translatable("{:,} files")),
    "grant": (translatable("{:,} grant"), translatable("{:,} grants")),
    "item": (translatable("{:,} item"), translatable("{:,} items")),
    "model": (translatable("{:,} model"), translatable("{:,} models")),
    "passage": (translatable("{:,} passage"), translatable("{:,} passages")),
    "pattern": (translatable("{:,} pattern"), translatable("{:,} patterns")),
    "personal detail": (translatable("{:,} personal detail"), translatable("{:,} personal details")),
    "question": (translatable("{:,} question"), translatable("{:,} questions")),
    "tool": (translatable("{:,} tool"), translatable("{:,} tools")),
    "word": (translatable("{:,} word"), translatable("{:,} words")),
}
# Characters that show as nothing, or turn the text around, and so could hide part of what is approved.
_HIDDEN = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e007f]"
)


def visible(text: str) -> str:
    """The text with each hidden character spelled out."""
    return _HIDDEN.sub(lambda hidden: f"⟨U+{ord(hidden[0]):04X}⟩", text)


def check_summary(statements: Sequence[Statement]) -> str:
    """What was checked is the match with the files, never that a thing is true."""
    matched = sum(statement.support != "missing" for statement in statements)
    if len(statements) > 1:
        return tr("{} of {} statements match your files").format(matched, len(statements))
    return tr("The statement matches your files") if matched else tr("The statement was not matched to your files")


def quote_text(quote: Quote) -> str:
    """Its lines, or a cell with the names of its row and column."""
    cells = split_cells(quote.text)
    if quote.cell is None or quote.cell >= len(cells):
        return tr("“{}”").format(quote.text)
    names = " · ".join(name for name in (quote.row, quote.column) if name)
    return tr("{}: {}").format(names, cells[quote.cell]) if names else cells[quote.cell]


def arguments_text(arguments: Arguments) -> str:
    lines = []
    for name, value in arguments.items():
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        if "\n" in text:  # indented, so that a value's lines cannot pass for other arguments
            lines.append(f"{name}:\n  " + text.replace("\n", "\n  "))
        else:
            lines.append(f"{name}: {text}")
    return visible("\n".join(lines))


def size_text(size: int) -> str:
    return f"{size / GIGABYTE:.1f} GB" if size >= GIGABYTE else f"{size / MEGABYTE:.0f} MB"


def download_size_text(model: CatalogModel, file: ModelFile) -> str:
    """Of a file together with the projector that comes with it."""
    projector_bytes = model.projector.bytes if model.projector else 0
    size = size_text(file.bytes + projector_bytes)
    return size if model.is_looked_up else tr("about {}").format(size)


def fit_text(fit: Fit | None) -> str:
    if fit is None:
        return ""
    return tr("{}: needs {} of memory").format(tr(VERDICTS[fit.verdict]), size_text(fit.total_bytes))


def hardware_text(machine: Hardware) -> str:
    return tr("This computer has {} of memory, and {}.").format(size_text(machine.memory), _gpu_text(machine))


def _gpu_text(machine: Hardware) -> str:
    if not machine.offloads:
        if machine.gpu:
            return tr("{}, which Ollama can use but this build cannot").format(machine.gpu)
        return tr("no GPU that this build can use")
    name = machine.gpu or tr("a GPU")
    if machine.gpu_memory:
        return tr("{} with {} free").format(name, size_text(machine.gpu_memory))
    return name


def report_text(report: EndpointReport) -> str:
    streaming = tr("Streaming: yes") if report.streams else tr("Streaming: no")
    if report.first_token_seconds:
        streaming += tr(", first word after {} s").format(report.first_token_seconds)
    lines = [
        streaming,
        tr("Tools: yes") if report.calls_tools else tr("Tools: it made no call of its own"),
        tr("Context: {:,} tokens").format(report.context) if report.context else tr("Context: not reported"),
        tr("Images: yes") if report.sees else tr("Images: not reported"),
    ]
    return "\n".join(lines)


def backup_text(backup: Backup, path: str) -> str:
    done = tr("Backed up {} to {}.").format(count(backup.conversations, "chat"), path)
    notes = [translated(note) for note in backup.notes]
    return " ".join([done, *notes])


def diagnosis_text(checks: Iterable[Check]) -> str:
    """In English and without the user's name, for a bug report."""
    text = "\n".join(f"{CHECK_STATES[check.state]:8}{check.name}: {check.detail}" for check in checks)
    return text.replace(f"{Path.home()}{os.sep}", f"~{os.sep}")


def collection_name(collection: Collection) -> str:
    """The first collection's name is translated until the user renames it."""
    if collection.id == DEFAULT_COLLECTION and collection.name == "Default":
        return tr("Default")
    return collection.name


def price_text(facts: ModelFacts, currency: Currency | None) -> str:
    """For tokens in and out, with the unit. `currency` is that of the user's own prices."""
    if price := facts.own_price:
        unit = currency.code if currency else ""
    elif price := facts.listed_price:
        unit = DOLLARS
    else:
        return ""
    return f"{price.prompt:g} / {price.completion:g} {unit}".strip()


def provider_name(model: ModelInfo) -> str:
    return tr("Built-in") if model.id.startswith("builtin:") else model.provider


def hit_place(hit: Hit) -> str:
    return translated(places.describe(hit))


def hit_label(hit: Hit) -> str:
    place = hit_place(hit)
    label = tr("{}, {}").format(hit.name, place) if place else hit.name
    return tr("{} (folder missing)").format(label) if hit.missing else label


def moment(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


def model_name(key: str) -> str:
    """A short name for a model's id, which is "provider:name" or "builtin:path"."""
    _, _, name = key.partition(":")
    return PurePath(name).name.removesuffix(".gguf")


def verdict_text(verdict: Verdict) -> str:
    if verdict.broken is not None:
        return tr("The log was altered: event {} does not match its hashes.").format(verdict.broken)
    head = verdict.head[:SHOWN_HASH_LENGTH] or tr("empty")
    return tr("The chain of {} is intact. Its head is {}.").format(count(verdict.events, "event"), head)


def count(number: int, noun: Noun) -> str:
    singular, plural = _SINGULAR_AND_PLURAL[noun]
    template = singular if number == 1 else plural
    return tr(template).format(number)


def duration(seconds: float) -> str:
    if seconds < 1.5 * MINUTE:
        return tr("{} s").format(max(1, round(seconds)))
    if seconds < 1.5 * HOUR:
        return tr("{} min").format(round(seconds / MINUTE))
    return tr("{:.1f} h").format(seconds / HOUR)


def progress_text(progress: Progress) -> str:
    unit = MEGABYTE if progress.stage == "download" else 1
    text = tr(_STAGES[progress.stage]).format(done=progress.done // unit, total=progress.total // unit)
    if progress.seconds_left is None:
        return text
    time_left = tr("{} left").format(duration(progress.seconds_left))
    return tr("{}, {}").format(text, time_left.replace(" ", "\N{NO-BREAK SPACE}"))
