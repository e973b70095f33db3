"""Numba's version and settings, found without importing it, and the compiler that they call for."""

import importlib.util
import os
import re
import sys
from pathlib import Path

from packer.errors import InputError
from packer.installation import changed

# The fast compiler uses private parts of Numba, so it serves only this version and its patches.
TESTED_VERSION = "0.68"

_CONFIG_FILE = Path(".numba_config.yaml")  # Numba looks for it in the working folder.
_PREFIX = "NUMBA_"

# Users set these for their own functions. Kernels are compiled with the values here, whether
# the environment, the file or a program has set others.
OVERRULED = {
    "BOUNDSCHECK": None,  # PACKER_CHECKS decides.
    "CACHE_DIR": "",
    "DEBUGINFO_DEFAULT": 0,
    "DEBUG_JIT": 0,
    "DISABLE_JIT": 0,  # Python cannot run a kernel.
    "JIT_COVERAGE": 0,
}

# The settings that are known to leave a kernel's code as it is. Any other may change it.
_HARMLESS = {*OVERRULED, "DEBUGINFO", "NUM_THREADS", "THREADING_LAYER", "THREADING_LAYER_PRIORITY"}


def numba_settings() -> dict[str, str]:
    """Those that may change a kernel, by names such as "OPT". The environment beats the file."""
    settings = _settings_in_file()
    for name in os.environ:
        if name.startswith(_PREFIX):
            settings[name.removeprefix(_PREFIX)] = os.environ[name]
    return {name: settings[name] for name in sorted(settings) if name not in _HARMLESS}


def _settings_in_file() -> dict[str, str]:
    """Like Numba, this does without the file if PyYAML is missing."""
    if not _CONFIG_FILE.is_file() or importlib.util.find_spec("yaml") is None:
        return {}
    import yaml  # type: ignore[import-untyped]

    try:
        settings = yaml.safe_load(_CONFIG_FILE.read_bytes()) or {}
        return {name.upper(): str(value) for name, value in settings.items() if value is not None}
    except (yaml.YAMLError, AttributeError):
        cause = "Numba's settings must be lines such as `opt: 2`"
        raise InputError(cause, file=_CONFIG_FILE.resolve()) from None


def _numba_version() -> str:
    """That of the Numba in this process, or else of the one that an import would bring."""
    spec = None if "numba" in sys.modules else importlib.util.find_spec("numba")
    if spec is not None and spec.origin is not None:
        file = Path(spec.origin).with_name("_version.py")
        written = file.is_file() and re.search(r'"version": "(.+)"', file.read_text("utf-8"))
        if written:
            return written[1]
    import numba

    return numba.__version__


NUMBA_VERSION = _numba_version()
NUMBA_IS_TESTED = NUMBA_VERSION.startswith(f"{TESTED_VERSION}.")


def require_same_numba() -> None:
    """Numba is imported long after its version was read, and may have been replaced by then."""
    if _numba_version() != NUMBA_VERSION:
        raise changed("Numba")


def _compiler() -> str:
    name = os.environ.get("PACKER_COMPILER") or ("fast" if NUMBA_IS_TESTED else "public")
    if name not in ("fast", "public"):
        raise InputError(f"PACKER_COMPILER must be fast or public, not {name!r}")
    return name


COMPILER = _compiler()
