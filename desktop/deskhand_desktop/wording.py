"""Phrases that the window and the command line share."""

from deskhand.protocol.library import Progress

_STAGES = {
    "text": "Reading files: {done:,} of {total:,}",
    "ocr": "Reading scanned pages: {done:,} of {total:,}",
    "context": "Writing context: {done:,} of {total:,} passages",
    "download": "Downloading a search model: {done:,} of {total:,} MB",
    "vectors": "Adding search by meaning: {done:,} of {total:,} passages",
}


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


MASKING = (
    "E-mail addresses, phone, card, bank and ID numbers, network addresses and keys go out as placeholders, and come "
    "back in the answer. Names and street addresses are not detected."
)
