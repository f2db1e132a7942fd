"""Stops a release's tests before they look up or contact any host but this one. Python imports it at start-up."""

import sys

LOOPBACK = {None, "", "localhost", "127.0.0.1", "::1"}


def refuse_other_hosts(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto", "socket.sendmsg") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if (host.decode() if isinstance(host, bytes) else host) not in LOOPBACK:
        raise PermissionError(f"the benchmark allows only loopback, not {host!r}")


sys.addaudithook(refuse_other_hosts)
