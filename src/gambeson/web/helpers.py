"""What the server's helper processes share."""

import multiprocessing
import os
import signal
from threading import Thread

CONTEXT = multiprocessing.get_context("spawn")


def step_back() -> None:
    """A blow comes first, Ctrl-C is the server's to handle, and a helper ends when the server does, however that is."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)
    Thread(target=_end_with_the_server, daemon=True).start()


def _end_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
