"""Reading a temperature or a reasoning effort as a person writes it."""

import contextlib
import unicodedata

from deskhand.common.messages import message
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.models import EFFORTS, MAX_TEMPERATURE, Effort


def checked_temperature(given: object) -> float:
    """Takes a number or a text, which may have a decimal comma or full-width digits."""
    text = unicodedata.normalize("NFKC", str(given)).replace(",", ".").replace("。", ".")
    with contextlib.suppress(ValueError):
        if 0 <= float(text) <= MAX_TEMPERATURE:
            return float(text)
    cause = message(
        "sampling.bad_temperature",
        "The temperature must be a number from 0 to {most}, not “{given}”.",
        most=MAX_TEMPERATURE,
        given=given,
    )
    raise DeskhandError("input", cause)


def checked_effort(given: object) -> Effort:
    """In any letter case."""
    for effort in EFFORTS:
        if str(given).strip().casefold() == effort:
            return effort
    cause = message("sampling.bad_effort", "The effort must be low, medium or high, not “{given}”.", given=given)
    raise DeskhandError("input", cause)
