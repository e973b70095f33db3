"""`edit`: serve the editor until it is stopped."""

import asyncio
import concurrent.futures
import contextlib
import importlib.util
import os
import socket
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from packer import InputError, Puzzle
from packer.editor.document import Document
from packer.editor.redirect import open_in_browser
from packer.editor.searching import warm_up

if TYPE_CHECKING:
    from packer.editor.server import Served

# A browser keeps unsaved work for one port. So each puzzle has its own, if that is free.
_USUAL_PORTS = range(20_000, 30_000)
_ANY_PORT = 0
_POLL_SECONDS = 0.05  # between two looks at `stop`


def edit(
    puzzle: Puzzle | str | os.PathLike[str] | None = None,
    *,
    problem: int | None = None,
    port: int | None = None,
    browser: bool = True,
    jobs: int | None = None,
    memory: int | str | None = None,
    ready: Callable[[str], object] = print,
    stop: threading.Event | None = None,
    **changes: object,
) -> None:
    """Open a puzzle in the editor, and return at Ctrl-C or when `stop` is set.

    The page saves into a .toml or .xmpuzzle file that is named, which need not exist yet. Any other
    puzzle can be downloaded from it. `ready` is called with the page's address.
    """
    if importlib.util.find_spec("tornado") is None:
        raise InputError('the editor needs Tornado: install this project\'s extra, ".[edit]"')
    from packer.editor.server import Served

    source = Path(puzzle) if isinstance(puzzle, os.PathLike) else puzzle
    given = {key: value for key, value in changes.items() if value is not None}
    document = Document(source, problem, given)
    options = {"jobs": jobs, "memory": memory}
    warm_up(options)
    stop = stop or threading.Event()
    # The server has a thread of its own, since a notebook's thread already runs an event loop.
    with _listening(port, document) as listener, concurrent.futures.ThreadPoolExecutor() as pool:
        own_port = listener.getsockname()[1]
        site = Served(document, own_port, options, own_port in (port, _usual_port(document)))
        ended = threading.Event()
        serving = pool.submit(asyncio.run, _serve(site, listener, ended))
        try:
            ready(site.address)
            with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as redirect:
                if browser:
                    redirect.enter_context(open_in_browser(site.address))
                while not stop.wait(_POLL_SECONDS) and not serving.done():
                    if site.visited.is_set():
                        redirect.close()
        finally:
            ended.set()
        serving.result()


def _usual_port(document: Document) -> int:
    return _USUAL_PORTS[int(document.identity, 16) % len(_USUAL_PORTS)]


def _listening(port: int | None, document: Document) -> socket.socket:
    from packer.editor.server import LOOPBACK

    if port is None:
        with contextlib.suppress(OSError):
            return socket.create_server((LOOPBACK, _usual_port(document)))
    try:
        return socket.create_server((LOOPBACK, port or _ANY_PORT))
    except (OSError, OverflowError) as error:
        raise InputError(f"port {port} cannot be used: {error}") from None


async def _serve(site: "Served", listener: socket.socket, ended: threading.Event) -> None:
    from tornado.httpserver import HTTPServer

    from packer.editor.server import Application

    listener.setblocking(False)
    server = HTTPServer(Application(site))
    server.add_socket(listener)
    await asyncio.to_thread(ended.wait)
    server.stop()
    for search in site.searches:
        search.set()
    await server.close_all_connections()
    await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True)
