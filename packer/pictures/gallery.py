"""Many packings as one page to browse, made of the files in web/ and of the packings' data."""

import base64
import functools
import graphlib
import html
import json
import os
import re
import zlib
from collections.abc import Sequence
from pathlib import Path

from packer.errors import printable
from packer.installation import text_of
from packer.model.arrangement import Arrangement
from packer.pictures.web_data import describe

_WEB = Path(__file__).with_name("web")
_STYLES = ("packing.css", "gallery/page.css")
_IMPORT = re.compile(r'^import \{[^}]*\} from "(.+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)
_FASTEST = 1  # zlib's level


def page(packings: Sequence[Arrangement], captions: bool = True) -> str:
    """Without `captions`, the page shows neither the title nor the packings' numbers."""
    data, rows = describe(packings)
    data |= {"captions": captions, "count": len(rows), "columns": rows.shape[1]}
    template, style, script = _sources()
    fillings = {
        "TITLE": html.escape(printable(packings[0].model.title) or "Packings"),
        "HIDDEN": "" if captions else " hidden",
        "STYLE": style,
        "SCRIPT": script,
        "DATA": _packed(json.dumps(data, separators=(",", ":")).encode()),
        "ROWS": _packed(rows.tobytes()),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda gap: fillings[gap[1]], template)


def _packed(content: bytes) -> str:
    """The content as text that is short, and in which no name can end the element around it."""
    return base64.b64encode(zlib.compress(content, _FASTEST)).decode()


@functools.cache
def _sources() -> tuple[str, str, str]:
    """The page's template, its style and its script."""
    template = text_of(_WEB / "gallery/page.html")
    style = "\n".join(text_of(_WEB / name) for name in _STYLES)
    return template, style, _joined(_WEB / "gallery/main.js")


def _joined(main: Path) -> str:
    """A module and all that it imports as one script, since a page on disk may load no modules.

    The modules then share one scope. So their top-level names differ, and imports do not rename.
    """
    texts: dict[Path, str] = {}
    imports: dict[Path, list[Path]] = {}
    waiting = [main]
    while waiting:
        path = waiting.pop()
        if path not in texts:
            texts[path] = text_of(path)
            names = _IMPORT.findall(texts[path])
            imports[path] = [Path(os.path.normpath(path.parent / name)) for name in names]
            waiting += imports[path]
    in_order = graphlib.TopologicalSorter(imports).static_order()
    return "\n".join(_EXPORT.sub("", _IMPORT.sub("", texts[path])) for path in in_order)
