"""Build the site if it needs it, and serve it to this computer alone."""

import argparse
import errno
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from booktools.builds import book_here

PORTS = range(8000, 8100)
# What `make book` runs, so that each finds the other's work up to date.
BUILD = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build", "."]
BUILD += ["--warningiserror", "--keep-going"]
# Windows takes these from its registry, where other programs may have changed them.
TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


class Files(SimpleHTTPRequestHandler):
    extensions_map = SimpleHTTPRequestHandler.extensions_map | TYPES

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # A reload shows the latest build.
        super().end_headers()

    def handle(self) -> None:
        with suppress(ConnectionError):  # The reader has gone on to another page.
            super().handle()

    def log_message(self, format: str, *arguments: Any) -> None:
        pass


class Server(ThreadingHTTPServer):
    allow_reuse_address = os.name != "nt"  # On Windows it would share a port that is in use.
    request_queue_size = 64

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/"


def listen(handler: Callable[..., Files], port: int | None) -> Server:
    """A server on `port`, or if that is None on the first of `PORTS` that is free."""
    for number in PORTS if port is None else [port]:
        try:
            server = Server(("127.0.0.1", number), handler)
        except (OSError, OverflowError) as error:
            if port is None and getattr(error, "errno", 0) in (errno.EADDRINUSE, errno.EACCES):
                continue
            sys.exit(f"Port {number} cannot be used ({error}). Name another, or none.")
        if port is None and number != PORTS[0]:
            print(f"Port {PORTS[0]} is in use, so this is on {server.server_port}.")
        return server
    sys.exit(f"Ports {PORTS[0]} to {PORTS[-1]} are all in use.")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m booktools.serve", description=__doc__)
    built_site = "a built site to serve as it is, such as _build/student/html"
    parser.add_argument("folder", nargs="?", type=Path, help=built_site)
    parser.add_argument("--port", type=int, help=f"default: the first free one from {PORTS[0]}")
    options = parser.parse_args()
    folder = options.folder or book_here() / "_build" / "html"
    if not options.folder and subprocess.run(BUILD).returncode:
        sys.exit("The build failed. `python -m booktools.serve _build/html` serves what there is.")
    if not (folder / "index.html").is_file():
        parser.error(f"there is no built site in {folder}")
    with listen(partial(Files, directory=folder), options.port) as server:
        print(f"The book is at {server.address} until you press Ctrl+C.", flush=True)
        with suppress(KeyboardInterrupt):
            server.serve_forever()
    return 0


if __name__ == "__main__":
    sys.exit(main())
