"""Any exception as a problem that a user can act on, and the advice that many problems share."""

import errno
import sqlite3

from deskhand.common.messages import message
from deskhand.protocol.base import DeskhandError, Problem

RETRY = message("advice.retry", "Retry.")
RETRY_OR_CHANGE_MODEL = message("advice.retry_or_change_model", "Retry, or choose another model.")
CHOOSE_ANOTHER_NAME = message("advice.choose_another_name", "Choose another name.")
FREE_SPACE = message("advice.free_space", "Free some space, then try again.")
CHECK_PATH = message("advice.check_path", "Check the path and its permissions.")


def explain(error: BaseException) -> Problem:
    if isinstance(error, DeskhandError):
        return error.problem
    if isinstance(error, BaseExceptionGroup):
        return explain(error.exceptions[0])
    if _is_disk_full(error):
        return Problem("disk", message("error.disk_full", "The disk is full."), FREE_SPACE)
    if isinstance(error, OSError) and error.filename:
        cause = message("error.path", "{reason}: {path}.", reason=error.strerror, path=error.filename)
        return Problem("disk", cause, CHECK_PATH)
    cause = message("error.unexpected", "Unexpected error: {kind}: {detail}", kind=type(error).__name__, detail=error)
    return Problem("bug", cause, message("advice.report", "Try again; if it repeats, report it."))


def _is_disk_full(error: BaseException) -> bool:
    return (
        getattr(error, "errno", None) == errno.ENOSPC
        or getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        or "No space left on device" in str(error)  # Rust libraries pass on only the text
    )
