"""Phrases that the window and the command line share."""

import json
import re
import time
from pathlib import PurePath

from deskhand.protocol.activity import Verdict
from deskhand.protocol.library import Progress
from deskhand.protocol.models import EndpointReport, Fit, Hardware
from deskhand.protocol.records import Arguments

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
    return f"{VERDICTS[fit.verdict]}: needs {size_text(fit.total_bytes)} of memory" if fit else ""


def hardware_text(machine: Hardware) -> str:
    gpu = f"{machine.gpu or 'a GPU'}" + f" with {size_text(machine.gpu_memory)} free" * bool(machine.gpu_memory)
    unused = (
        f"{machine.gpu}, which Ollama can use but this build cannot"
        if machine.gpu
        else "no GPU that this build can use"
    )
    return f"This computer has {size_text(machine.memory)} of memory, and {gpu if machine.offloads else unused}."


def report_text(report: EndpointReport) -> str:
    lines = [
        f"Streaming: {'yes' if report.streams else 'no'}"
        + f", first word after {report.first_token_seconds} s" * bool(report.first_token_seconds),
        "Tools: yes" if report.calls_tools else "Tools: it made no call of its own",
        f"Context: {report.context:,} tokens" if report.context else "Context: not reported",
        f"Images: {'yes' if report.sees else 'not reported'}",
    ]
    return "\n".join(lines)


def moment(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


def model_name(key: str) -> str:
    return PurePath(key.partition(":")[2]).name.removesuffix(".gguf")


def verdict_text(verdict: Verdict) -> str:
    if verdict.broken is not None:
        return f"The log was altered: event {verdict.broken} does not match its hashes."
    return f"The chain of {count(verdict.events, 'event')} is intact. Its head is {verdict.head[:32] or 'empty'}."


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{round(seconds / 60)} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def progress_text(progress: Progress) -> str:
    unit = 1_000_000 if progress.stage == "download" else 1
    text = _STAGES[progress.stage].format(done=progress.done // unit, total=progress.total // unit)
    return (
        text
        if progress.seconds_left is None
        else f"{text}, " + f"{duration(progress.seconds_left)} left".replace(" ", "\u00a0")
    )
