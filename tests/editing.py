"""A fixture that serves the editor for the length of a test."""

import concurrent.futures
import queue
import threading

import pytest

import packer


@pytest.fixture
def serve():
    """Call it as `packer.edit`. It returns the page's address, and ends any editor before it."""
    pytest.importorskip("tornado")
    running = []

    def end():
        while running:
            stop, editor = running.pop()
            stop.set()
            editor.result()

    def start(puzzle=None, **options):
        end()
        addresses, stop = queue.Queue(), threading.Event()
        options = {"browser": False, "jobs": 1, "ready": addresses.put, "stop": stop} | options
        editor = pool.submit(packer.edit, puzzle, **options)
        editor.add_done_callback(lambda _: addresses.put(None))
        running.append((stop, editor))
        return addresses.get() or editor.result()

    with concurrent.futures.ThreadPoolExecutor() as pool:
        yield start
        end()
