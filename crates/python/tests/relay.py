"""A TCP relay on loopback, which can end TLS, and lose what the server sends."""

import select
import socket
import ssl
import threading
from contextlib import suppress
from typing import Self


class Relay:
    def __init__(self, upstream_url: str, tls: ssl.SSLContext | None = None) -> None:
        self._upstream = ("127.0.0.1", int(upstream_url.rpartition(":")[2]))
        self._tls = tls
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets: list[socket.socket] = []
        self._cut_at: bytes | None = None
        self.port: int = self._listener.getsockname()[1]
        self.requests: list[str] = []
        """The first line of each connection."""
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for each in [self._listener, *self._sockets]:
            _hang_up(each)
            each.close()

    def lose(self, text: str) -> None:
        """The next bytes from the server that have this text are lost, with their connection."""
        self._cut_at = text.encode()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._serve, args=[client], daemon=True).start()

    def _serve(self, client: socket.socket) -> None:
        # `select` raises the second for a socket that the relay's end has closed.
        with suppress(OSError, ValueError):
            if self._tls:
                client = self._tls.wrap_socket(client, server_side=True)
            self._sockets.append(client)
            self._sockets.append(server := socket.create_connection(self._upstream))
            self._pump(client, server)
        _hang_up(client)

    def _pump(self, client: socket.socket, server: socket.socket) -> None:
        is_first = True
        try:
            while True:
                readable, _, _ = select.select([client, server], [], [])
                for source in readable:
                    if not (data := source.recv(1 << 16)):
                        return
                    if is_first:
                        is_first = False
                        self.requests.append(data.partition(b"\r\n")[0].decode())
                    if source is server and self._cut_at and self._cut_at in data:
                        self._cut_at = None
                        return
                    (client if source is server else server).sendall(data)
        finally:
            _hang_up(server)


def _hang_up(each: socket.socket) -> None:
    with suppress(OSError):
        each.shutdown(socket.SHUT_RDWR)
