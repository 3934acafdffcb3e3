"""Phrases that the window and the command line share."""

import json
import os
import re
import time
from collections.abc import Iterable
from pathlib import Path, PurePath

from deskhand.protocol.activity import Verdict
from deskhand.protocol.library import DEFAULT_COLLECTION, Collection, Hit, Progress
from deskhand.protocol.models import EndpointReport, Fit, Hardware, ModelInfo
from deskhand.protocol.records import Arguments
from deskhand.protocol.upkeep import Backup, Check
from deskhand_desktop.translation import tr, translated

_STAGES = {
    "text": "Reading files: {done:,} of {total:,}",
    "ocr": "Reading scanned pages: {done:,} of {total:,}",
    "context": "Writing context: {done:,} of {total:,} passages",
    "download": "Downloading a search model: {done:,} of {total:,} MB",
    "vectors": "Adding search by meaning: {done:,} of {total:,} passages",
}
EVENT_KINDS = {
    "asked": "Question",
    "shown": "Images",
    "retrieved": "Retrieval",
    "sent": "Sent out",
    "answered": "Model call",
    "requested": "Tool call",
    "held": "Held",
    "decided": "Decision",
    "started": "Tool started",
    "finished": "Tool result",
    "undone": "Undo",
    "guarded": "Guardrail",
    "assigned": "Agent",
    "offered": "Routing",
    "compacted": "Compaction",
    "shelved": "Shelving",
    "noted": "Notice",
    "rated": "Rating",
    "ended": "End",
}
VERDICTS = {"fits": "Fits", "tight": "Tight", "too_large": "Too large"}
CHECK_STATES = {"ok": "OK", "note": "Note", "failed": "Failed"}
UNKNOWN_CALL = (
    "Deskhand stopped while this was running, so it may or may not have taken effect. Check before you run it again."
)
# Characters that show as nothing, or turn the text around, and so could hide part of what is approved.
_HIDDEN = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e007f]"
)


def visible(text: str) -> str:
    return _HIDDEN.sub(lambda hidden: f"⟨U+{ord(hidden[0]):04X}⟩", text)


def arguments_text(arguments: Arguments) -> str:
    texts = {
        name: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for name, value in arguments.items()
    }
    # Indented, so that a value's lines cannot pass for other arguments.
    lines = (
        f"{name}: {text}" if "\n" not in text else f"{name}:\n  " + text.replace("\n", "\n  ")
        for name, text in texts.items()
    )
    return visible("\n".join(lines))


def size_text(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"


def fit_text(fit: Fit | None) -> str:
    return tr("{}: needs {} of memory").format(tr(VERDICTS[fit.verdict]), size_text(fit.total_bytes)) if fit else ""


def hardware_text(machine: Hardware) -> str:
    gpu = machine.gpu or tr("a GPU")
    if not machine.offloads:
        unused = tr("{}, which Ollama can use but this build cannot").format(gpu)
        gpu = unused if machine.gpu else tr("no GPU that this build can use")
    elif machine.gpu_memory:
        gpu = tr("{} with {} free").format(gpu, size_text(machine.gpu_memory))
    return tr("This computer has {} of memory, and {}.").format(size_text(machine.memory), gpu)


def report_text(report: EndpointReport) -> str:
    first = tr(", first word after {} s").format(report.first_token_seconds) * bool(report.first_token_seconds)
    lines = [
        tr("Streaming: yes" if report.streams else "Streaming: no") + first,
        tr("Tools: yes" if report.calls_tools else "Tools: it made no call of its own"),
        tr("Context: {:,} tokens").format(report.context) if report.context else tr("Context: not reported"),
        tr("Images: yes" if report.sees else "Images: not reported"),
    ]
    return "\n".join(lines)


def backup_text(backup: Backup, path: str) -> str:
    done = tr("Backed up {} to {}.").format(count(backup.conversations, "chat"), path)
    return " ".join((done, *map(translated, backup.notes)))


def diagnosis_text(checks: Iterable[Check]) -> str:
    """In English and without the user's name, for a bug report."""
    text = "\n".join(f"{CHECK_STATES[check.state]:8}{check.name}: {check.detail}" for check in checks)
    return text.replace(f"{Path.home()}{os.sep}", f"~{os.sep}")


def collection_name(collection: Collection) -> str:
    return tr("Default") if (collection.id, collection.name) == (DEFAULT_COLLECTION, "Default") else collection.name


def provider_name(model: ModelInfo) -> str:
    return tr("Built-in") if model.id.startswith("builtin:") else model.provider


def hit_place(hit: Hit) -> str:
    return translated(hit.where, nested=False)


def hit_label(hit: Hit) -> str:
    return tr("{}, {}").format(hit.name, hit_place(hit)) if hit.where else hit.name


def moment(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


def model_name(key: str) -> str:
    return PurePath(key.partition(":")[2]).name.removesuffix(".gguf")


def verdict_text(verdict: Verdict) -> str:
    if verdict.broken is not None:
        return tr("The log was altered: event {} does not match its hashes.").format(verdict.broken)
    head = verdict.head[:32] or tr("empty")
    return tr("The chain of {} is intact. Its head is {}.").format(count(verdict.events, "event"), head)


def count(number: int, noun: str) -> str:
    return tr(f"{{:,}} {noun}{'s' * (number != 1)}").format(number)


def duration(seconds: float) -> str:
    if seconds < 90:
        return tr("{} s").format(max(1, round(seconds)))
    return tr("{} min").format(round(seconds / 60)) if seconds < 5400 else tr("{:.1f} h").format(seconds / 3600)


def progress_text(progress: Progress) -> str:
    unit = 1_000_000 if progress.stage == "download" else 1
    text = tr(_STAGES[progress.stage]).format(done=progress.done // unit, total=progress.total // unit)
    if progress.seconds_left is None:
        return text
    return tr("{}, {}").format(text, tr("{} left").format(duration(progress.seconds_left)).replace(" ", "\u00a0"))
