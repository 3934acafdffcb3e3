"""Windows has no process groups to kill, and forgets whose child an orphan was. A job keeps track of them all."""

import ctypes
import sys

_EXTENDED_LIMITS = 9  # JobObjectExtendedLimitInformation
_KILL_ON_CLOSE = 0x2000
_BREAKAWAY_OK = 0x800  # or a program that asks to leave the job, as browsers do, could not start at all


class Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with only the field that is set spelt out."""

    _fields_ = (
        ("time_limits", ctypes.c_int64 * 2),
        ("flags", ctypes.c_uint32),
        ("other_basic_limits", ctypes.c_uint64 * 5),
        ("io_counters", ctypes.c_uint64 * 6),
        ("memory_limits", ctypes.c_size_t * 4),
    )


def end_descendants_with_this_process() -> None:
    """All that it starts from now on. It does nothing on other systems, or if Windows refuses."""
    if sys.platform == "win32":
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        kernel.GetCurrentProcess.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))  # Windows closes it when this process ends
        limits = Limits(flags=_KILL_ON_CLOSE | _BREAKAWAY_OK)
        if job and kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)):
            kernel.AssignProcessToJobObject(job, ctypes.c_void_p(kernel.GetCurrentProcess()))
