"""The console of Windows 10, which is not like other terminals."""

import ctypes
import os
import sys
from typing import Any, Final

_OUTPUT_HANDLES: Final = (-11, -12)
#: ENABLE_PROCESSED_OUTPUT and ENABLE_VIRTUAL_TERMINAL_PROCESSING.
_READ_ESCAPES: Final = 0x1 | 0x4
#: Japanese, Simplified Chinese, Korean and Traditional Chinese.
_EAST_ASIAN_CODE_PAGES: Final = (932, 936, 949, 950)


def enable_escapes() -> bool:
    """Have the console act on colour codes, which it prints as text until asked. False if it is
    too old to.
    """
    if (kernel := _kernel32()) is None:
        return True
    enabled = True
    for number in _OUTPUT_HANDLES:
        handle, mode = ctypes.c_void_p(kernel.GetStdHandle(number)), ctypes.c_uint32()
        is_console = kernel.GetConsoleMode(handle, ctypes.pointer(mode))
        if is_console and not kernel.SetConsoleMode(handle, mode.value | _READ_ESCAPES):
            enabled = False
    return enabled


def blocks_may_be_wide() -> bool:
    """The console's East Asian fonts draw █ twice as wide as a space. Windows Terminal does not."""
    if (kernel := _kernel32()) is None or "WT_SESSION" in os.environ:
        return False
    return kernel.GetConsoleOutputCP() in _EAST_ASIAN_CODE_PAGES


def _kernel32() -> Any:
    if sys.platform != "win32":
        return None
    kernel = ctypes.WinDLL("kernel32")
    kernel.GetStdHandle.restype = ctypes.c_void_p
    return kernel
