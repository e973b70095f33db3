"""The processor that kernels are compiled for, and loading their machine code."""

import ctypes
import functools
import os
from collections.abc import Callable
from typing import TypeAlias

from llvmlite import binding as llvm

from packer.native.settings import numba_settings

# It takes the tuple of a kernel's arguments (see compiler/entry.py).
Entry: TypeAlias = Callable[[tuple[object, ...]], object]
ENTRY_NAME = "entry"

_NUMBA_SETTINGS = numba_settings()


def _processor() -> tuple[str, str]:
    """Its name, and its features, such as "+avx2,-avx512f". Numba's settings can override them."""
    name = _NUMBA_SETTINGS.get("CPU_NAME") or llvm.get_host_cpu_name()
    try:
        features = "" if name == "generic" else llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot tell on this system.
        features = ""
    if _NUMBA_SETTINGS.get("ENABLE_AVX") in ("0", "False"):
        features = features.replace("+avx", "-avx")
    return name, _NUMBA_SETTINGS.get("CPU_FEATURES", features)


_NAME, _FEATURES = _processor()


def _best_vectors() -> str:
    for name in ("avx512f", "avx2"):
        if f"+{name}" in _FEATURES.split(","):
            return name
    return "scalar"


# PACKER_VECTORS=avx512f selects that code on any processor, for tests. LLVM then emulates it.
VECTORS = os.environ.get("PACKER_VECTORS") or _best_vectors()

# With PACKER_CHECKS=1, a kernel raises IndexError where it would reach outside an array.
CHECKS = os.environ.get("PACKER_CHECKS") == "1"

# LLVM's level of optimisation.
SPEED_LEVEL = {"0": 0, "1": 1, "2": 2}.get(_NUMBA_SETTINGS.get("OPT", ""), 3)

# All of the above that changes the machine code.
SETTINGS = f"{llvm.get_process_triple()} {_NAME} {_FEATURES} {VECTORS} {CHECKS} {SPEED_LEVEL}"

_engines: list[llvm.ExecutionEngine] = []  # Each owns the memory of one build's machine code.


@functools.cache
def _target() -> llvm.Target:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.add_symbol("_Py_NoneStruct", id(None))  # LLVM finds Python's functions by itself.
    return llvm.Target.from_triple(llvm.get_process_triple())


def target_machine() -> llvm.TargetMachine:
    """LLVM's view of the processor, for code that is loaded at any address."""
    target = _target()
    family = target.name[:3]
    relocation = {"x86": "static", "ppc": "pic"}.get(family, "default")  # As Numba has it.
    return target.create_target_machine(
        _NAME, _FEATURES, SPEED_LEVEL, relocation, codemodel="jitdefault", jit=True
    )


def require_executable_memory() -> None:
    """Where it is forbidden, LLVM loads code without complaint, and the first call crashes."""
    try:
        llvm.check_jit_execution()
    except OSError:
        raise PermissionError(
            "this system forbids a process to run machine code that it has made or loaded itself, "
            "which every search needs; allow that in systemd's MemoryDenyWriteExecute, in "
            "SELinux's execmem, or wherever PR_SET_MDWE is set"
        ) from None


def load(machine_code: bytes) -> Entry:
    """Link an object file into this process, for good."""
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(machine_code))
    engine.finalize_object()
    _engines.append(engine)
    address = engine.get_function_address(ENTRY_NAME)
    assert address
    return ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.py_object)(address)
