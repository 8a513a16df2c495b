"""Servers for the tests."""

from collections.abc import Iterator
from pathlib import Path

import pytest
from hosting import Server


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
