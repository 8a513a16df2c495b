"""Servers and clients for the tests."""

import asyncio
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest
import tickpit
from clients import Blocking, Connect
from hosting import Server
from relay import Relay


@pytest.fixture(scope="session")
def server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    shared = Server(tmp_path_factory.mktemp("data"))
    yield shared
    shared.kill()


@pytest.fixture
def own_server(tmp_path: Path) -> Iterator[Server]:
    """One that the test may stop."""
    own = Server(tmp_path / "data")
    yield own
    own.kill()


@pytest.fixture(params=["sync", "async"])
def open_client(request: pytest.FixtureRequest) -> Iterator[Connect]:
    with ExitStack() as stack:

        def opened(seat: tickpit.Seat | str, **keywords: Any) -> Any:
            if request.param == "sync":
                return stack.enter_context(tickpit.Client(seat, **keywords))
            runner = stack.enter_context(asyncio.Runner())
            client = Blocking(runner, tickpit.AsyncClient(seat, **keywords))
            stack.callback(client.close)
            return client

        yield opened


@pytest.fixture
def proxy(server: Server, monkeypatch: pytest.MonkeyPatch) -> Iterator[Relay]:
    """The proxy that every variable of the environment names. It notes who uses it."""
    with Relay(server.url) as relay:
        for name in ("http_proxy", "https_proxy", "all_proxy", "ws_proxy", "wss_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{relay.port}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        yield relay
