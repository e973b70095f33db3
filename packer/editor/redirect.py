"""Starting the browser on a private file that leads to the page, as Jupyter does.

Other users of the machine can see the browser's command line, so the address must not be on it.
"""

import contextlib
import html
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from pathlib import Path

_PAGE = """<!doctype html>
<meta charset="utf-8">
<meta http-equiv="refresh" content="0;url={address}">
<title>packer</title>
<a href="{address}">Open the editor</a>
"""


@contextlib.contextmanager
def open_in_browser(address: str) -> Iterator[None]:
    """The file is removed at the end of the block."""
    try:
        # A browser in a sandbox, such as a snap, can read neither /tmp nor hidden folders.
        path = _private_page(address, Path.home())
    except (OSError, RuntimeError):  # there is no home, or it is read-only
        path = _private_page(address, None)
    try:
        # This call may last as long as the browser does.
        threading.Thread(target=webbrowser.open, args=[path.as_uri()], daemon=True).start()
        yield
    finally:
        with contextlib.suppress(OSError):
            path.unlink()


def _private_page(address: str, folder: Path | None) -> Path:
    """Only its owner can read a temporary file."""
    with tempfile.NamedTemporaryFile(
        "w", encoding="utf-8", prefix="packer-edit-", suffix=".html", dir=folder, delete=False
    ) as file:
        file.write(_PAGE.format(address=html.escape(address)))
    return Path(file.name)
