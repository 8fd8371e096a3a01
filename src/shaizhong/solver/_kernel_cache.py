"""Numba's cache on disk, keyed on everything that is compiled into a kernel.

By itself Numba looks only at the kernel's own file, so an edit to a function or a constant that the
kernel takes from another file would leave the old machine code running.
"""

import hashlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import CompileResultCacheImpl, FunctionCache

_F = TypeVar("_F", bound=Callable[..., Any])


def compiled(function: _F, **options: Any) -> _F:
    """Compile a function that runs without the interpreter's lock, and cache it until any source in
    its folder changes. So the functions and the constants that it uses must be defined there.
    """
    kernel = numba.njit(function, nogil=True, error_model="numpy", **options)
    with suppress(RuntimeError):  # there is nowhere to write, so each process compiles for itself
        kernel._cache = _KernelCache(function)
    return cast(_F, kernel)


class _KernelFiles(CompileResultCacheImpl):  # type: ignore[misc]
    """Starts each file's name with the digest of the sources.

    An old index is then never opened. Unpickling it could fail, as it names the arguments' classes.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self.digest = _sources_digest(Path(inspect.getfile(function)).parent)
        super().__init__(function)

    def get_filename_base(self, fullname: str, abiflags: str) -> str:
        return f"{self.digest}-{super().get_filename_base(fullname, abiflags)}"


class _KernelCache(FunctionCache):  # type: ignore[misc]
    _impl_class = _KernelFiles

    def save_overload(self, signature: Any, compiled: Any) -> None:
        """Also delete what other sources left. Numba has a cache folder for each source folder."""
        with suppress(OSError):  # a full disk costs only the next process's time
            super().save_overload(signature, compiled)
            for path in Path(self.cache_path).glob("*.nb[ic]"):
                if not path.name.startswith(self._impl.digest):
                    path.unlink(missing_ok=True)


@cache
def _sources_digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.glob("[!.]*.py")):
        digest.update(path.name.encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:16]
