"""`gambeson serve`."""

import socket
import webbrowser
from contextlib import suppress
from json import dumps
from pathlib import Path
from threading import Thread

from gambeson import limits
from gambeson.errors import BadInput


def serve(
    *,
    port: int = 8417,
    no_browser: bool = False,
    data_dir: Path | None = None,
    library: Path | None = None,
    plugin: list[str] | None = None,
    json: bool = False,
) -> None:
    """Open the table-side web page. It works offline, and only this computer can reach it.

    Example: gambeson serve --data-dir my-campaign

    Parameters
    ----------
    port
        The port to listen on; 0 for any free one.
    no_browser
        Do not open a browser.
    data_dir
        Where fighters, rules and fights are kept. Your user data folder unless given.
    library
        A folder of character sheets to search by name. GCS in your home folder unless given.
    plugin
        A Python file of your own rules, or a bundled one, to add to the table's. May be repeated.
    json
        Print the address as JSON.
    """
    import asyncio

    import uvicorn
    from platformdirs import user_data_path

    from gambeson.files.own.plugins import load_plugins
    from gambeson.web import questions, verdicts
    from gambeson.web.app import create_app

    limits.check_range(port, 0, 65535, "port")
    app = create_app(
        data_dir or user_data_path("gambeson", appauthor=False),
        load_plugins(plugin or ()),
        library=library or _gcs_folder(),
    )
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise BadInput(
            f"port {port} cannot be used: {error.strerror}. Is Gambeson already running? Try --port 0."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms for an ACK
    _host, bound_port = listener.getsockname()
    url, store_path = f"http://127.0.0.1:{bound_port}/", app.state.campaign.store.path
    print(
        dumps({"url": url, "data": str(store_path)})
        if json
        else f"Gambeson is at {url} and saves to {store_path}. Ctrl-C stops it.",
        flush=True,
    )
    app.state.library.start_scan()
    app.state.workers.battles.keep_warm(verdicts.warm_up)
    app.state.workers.fights.keep_warm(questions.warm_up)
    if not no_browser:
        first_page = url if app.state.campaign.store.fighters() else f"{url}party"
        Thread(target=webbrowser.open, args=[first_page], daemon=True).start()
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2))
    # The usual loop on Windows prints a traceback whenever a browser drops its connection. This one does not.
    with suppress(KeyboardInterrupt), asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(server.serve([listener]))


def _gcs_folder() -> Path | None:
    """Return the folder where GCS keeps its libraries, or None if there is none."""
    folder = Path.home() / "GCS"
    return folder if folder.is_dir() else None
