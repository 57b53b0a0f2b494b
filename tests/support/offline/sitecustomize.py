"""With this folder on PYTHONPATH, Python refuses to reach any host but this one, and says so."""

import sys

LOOPBACK = (None, "", "localhost", "127.0.0.1", "::1")


def refuse_the_network(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in LOOPBACK:
        print(f"network refused: {host}", file=sys.stderr)
        raise OSError(f"network refused: {host}")


sys.addaudithook(refuse_the_network)
