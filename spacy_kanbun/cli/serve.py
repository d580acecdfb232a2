"""`spacy kanbun serve`."""

import logging
import socket
import webbrowser
from contextlib import suppress
from typing import Annotated

import typer

from . import options
from ._app import kanbun
from .files import clean_exit
from .kanbun_pipeline import load_kanbun

# The browser keeps work by address, so the port does not change from one run to the next.
DEFAULT_PORT = 8765


@kanbun.command("serve")
@clean_exit()
def serve_cli(
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 takes any that is free.")] = DEFAULT_PORT,
    host: Annotated[
        str, typer.Option(help="This computer's name or IPv4 address. Anyone who can reach it can use the editor.")
    ] = "127.0.0.1",
    browser: Annotated[bool, typer.Option(help="Open the page in the default browser.")] = True,
    dictionary: options.Dictionary = None,
    model: options.Model = "ja_kanbun",
) -> None:
    """Open the editor: paste a text, correct its reading, and print handouts."""
    from waitress import create_server

    from ..render.editor.app import LOOPBACK_NAMES, MAX_BODY, create_app

    with _listen(host, port) as listener:
        nlp = load_kanbun(model, dictionary, wants_syntax=False)
        app = create_app(nlp, (*LOOPBACK_NAMES, host))
        # It warns whenever a page asks for more files at once than there are threads.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        server = create_server(app, sockets=[listener], max_request_body_size=MAX_BODY)
        url = f"http://{host}:{listener.getsockname()[1]}/"
        print(f"The editor is at {url} (Ctrl+C stops it).", flush=True)
        if browser:
            webbrowser.open(url)
        with suppress(KeyboardInterrupt):
            server.run()


def _listen(host: str, port: int) -> socket.socket:
    if host in ("", "0.0.0.0"):
        raise ValueError("--host must be the one name or address that browsers will use, since others are refused.")
    try:
        return socket.create_server((host, port))
    except OSError as error:
        raise ValueError(
            f"Cannot listen on {host}:{port}: {error.strerror}. If the editor is already running, open "
            f"http://{host}:{port}/; otherwise choose another --port."
        ) from None
