"""The public compiler: Numba's own `njit` and `overload`, for versions that the fast one lacks.

Numba keeps machine code in `__pycache__`, beside a function's file, and trusts it for as long as
that one file is unchanged. So a kernel is given an empty file in a temporary folder, and what Numba
writes there goes into our cache, which has the right name for it and a checksum.
"""

import os
import pickle
import tempfile
from pathlib import Path
from types import FunctionType
from typing import Any

from numba import njit, types
from numba.extending import overload

from packer.native.callees import AnyFunction
from packer.native.compiler.arguments import body_of, make_callees_known
from packer.native.target import CHECKS, Entry

# With this model of errors, a division does not test for zero.
_OPTIONS: Any = {"error_model": "numpy", "boundscheck": CHECKS}
_FIXED_TIME = 10**9  # Numba tells a changed file by its time, in seconds.


def public_build(
    function: AnyFunction, numba_types: tuple[types.Type, ...], stored: bytes | None
) -> tuple[Entry, bytes]:
    """A build, and Numba's files of it. It is loaded from the `stored` files, if there are any."""
    make_callees_known(_let_kernels_call)
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "kernel.py")
        source.touch()
        os.utime(source, (_FIXED_TIME, _FIXED_TIME))
        numbas_cache = Path(folder, "__pycache__")
        numbas_cache.mkdir()
        for name, content in (pickle.loads(stored) if stored else {}).items():
            (numbas_cache / name).write_bytes(content)

        run = njit(_moved(function, source), nogil=True, cache=True, **_OPTIONS).compile(
            numba_types
        )
        files = {file.name: file.read_bytes() for file in numbas_cache.iterdir()}
    return lambda arguments: run(*arguments), pickle.dumps(files)


def _moved(function: AnyFunction, source: Path) -> AnyFunction:
    """A copy of a function, as if it stood at the top of another file."""
    code = function.__code__.replace(co_filename=str(source), co_firstlineno=1)
    return FunctionType(code, function.__globals__, closure=function.__closure__)


def _let_kernels_call(callee: AnyFunction) -> None:
    def body_for(*numba_types: types.Type) -> AnyFunction | None:
        return body_of(callee, numba_types)

    overload(callee, jit_options={"forceinline": True, **_OPTIONS}, strict=False)(body_for)
