"""Both clients on a bad network, behind TLS, and with proxies in the environment."""

import asyncio
import ssl
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
import tickpit
from clients import Connect, Walker, next_turn, until
from hosting import Server
from relay import Relay
from tickpit import Signal, Wait
from tickpit._network import is_loopback

Join = Callable[..., tickpit.Seat]

PAIR = {
    "clock": "manual",
    "mode": "sandbox",
    "teams": ["red"],
    "map": {"generate": {"width": 8}},
    "maxPlayers": 2,
}


@pytest.fixture(params=["join", "join_async"])
def join(request: pytest.FixtureRequest) -> Join:
    if request.param == "join":
        return tickpit.join
    return lambda *args, **keywords: asyncio.run(tickpit.join_async(*args, **keywords))


def through(relay: Relay, seat: tickpit.Seat, origin: str = "ws://127.0.0.1") -> str:
    return f"{origin}:{relay.port}/{seat.stream_url.split('/', 3)[3]}"


class Teammates:
    """One signals over HTTP, and the other has a seat to hear it on."""

    def __init__(self, server: Server) -> None:
        self.server = server
        arena_id = server.call("POST", "/api/arenas", PAIR)["arenaId"]
        self.speaker, self.hearer = (
            tickpit.join(name, server.url, arena_id=arena_id) for name in ("speaker", "hearer")
        )
        if server.call("GET", f"/api/arenas/{arena_id}")["state"]["phase"] == "lobby":
            server.steer(self.speaker, "start")

    def say(self, message: str) -> None:
        self.server.http.post(
            self.speaker.actions_url,
            json={"actions": [{"type": "signal", "message": message}]},
            headers={"Authorization": f"Bearer {self.speaker.token}"},
        ).raise_for_status()
        self.server.steer(self.speaker, "step")


def heard_until(client: tickpit.Client, tick: int) -> list[str]:
    heard = []
    while True:
        view = client.receive()
        heard += [signal.message for signal in view.observation.team_signals]
        if view.state.tick >= tick:
            return heard


def test_no_signal_is_lost_or_repeated_across_drops_and_kills(
    own_server: Server, open_client: Connect
) -> None:
    team, said, heard = Teammates(own_server), [f"word-{n}." for n in range(9)], []
    with Relay(own_server.url) as relay:
        client = open_client(through(relay, team.hearer))
        first = next_turn(client).state
        for number, word in enumerate(said):
            if number % 3:
                relay.lose(word)
            team.say(word)
            if number in (3, 5):
                own_server.kill()
                own_server.start()
            heard += heard_until(client, first.tick + 3 * (number + 1))
    assert heard == said
    assert "lastFrameId" not in relay.requests[0] and len(relay.requests) > 6
    named = [int(line.split("lastFrameId=")[1].split()[0]) for line in relay.requests[1:]]
    assert named == sorted(named) and named[0] > first.frame_id


def test_a_first_frame_that_is_lost_comes_again(server: Server, open_client: Connect) -> None:
    team = Teammates(server)
    team.say("early")
    with Relay(server.url) as relay:
        relay.lose("early")
        assert heard_until(open_client(through(relay, team.hearer)), 0) == ["early"]
    assert "lastFrameId=0" in relay.requests[1]


def test_a_new_client_does_not_get_what_an_earlier_one_read(
    server: Server, open_client: Connect
) -> None:
    team = Teammates(server)
    team.say("old")
    earlier = open_client(team.hearer)
    assert heard_until(earlier, 0) == ["old"]
    earlier.close()
    team.say("new")
    assert heard_until(open_client(team.hearer), 0) == ["new"]


@pytest.fixture
def frugal_server(tmp_path: Path) -> Iterator[Server]:
    frugal = Server(tmp_path / "data", "--max-seat-stored-bytes", "2KiB")
    yield frugal
    frugal.kill()


class Chatterer(tickpit.Bot):
    def act(self, view: tickpit.View) -> tickpit.Decision:
        return Signal(f"{view.state.tick:x>256}")


def test_a_spent_budget_ends_play_only_where_the_match_would_wait(
    frugal_server: Server, open_client: Connect, caplog: pytest.LogCaptureFixture
) -> None:
    seat = frugal_server.seat("duel", clock="realtime", fillWithBots="idle", timeLimitSeconds=2)
    assert open_client(seat).play(Chatterer()).reason == "time-limit"
    assert "rate-limited" in caplog.text
    with pytest.raises(tickpit.RefusedError, match="rate-limited"):
        open_client(frugal_server.seat("duel", fillWithBots="idle")).play(Chatterer())


def test_drawings_past_their_budget_bring_a_notice(
    frugal_server: Server, open_client: Connect
) -> None:
    client, notices = open_client(frugal_server.seat("first-walk")), []
    for _ in range(4):
        notices += until(client, lambda view: view.can_act).observation.notices
        client.send(Wait(), debug=tickpit.Debug("x" * 200))
    assert [notice.type for notice in notices].count("drawings-thinned") == 1


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_loopback_bypasses_every_proxy(
    server: Server, join: Join, open_client: Connect, host: str, proxy: Relay
) -> None:
    seat = join("ada", server.url.replace("127.0.0.1", host), arena_id=server.open("first-walk"))
    assert next_turn(open_client(seat, reconnect_seconds=0))
    assert proxy.requests == []


def test_any_other_host_goes_through_the_proxy(
    join: Join, open_client: Connect, proxy: Relay
) -> None:
    with pytest.raises(tickpit.TickpitError):
        join("ada", "http://arena.invalid")
    with pytest.raises(tickpit.TickpitError):
        open_client("ws://arena.invalid/stream", reconnect_seconds=0).receive()
    assert proxy.requests == [
        "POST http://arena.invalid/api/play HTTP/1.1",
        "CONNECT arena.invalid:80 HTTP/1.1",
    ]


def test_which_hosts_are_loopback() -> None:
    local = ["LOCALHOST", "a.localhost", "127.9.8.7", "[::1]", "[::ffff:127.0.0.1]"]
    other = ["localhost.example.com", "127.example.com", "128.0.0.1", "[::2]", "[", ""]
    assert [host for host in local + other if is_loopback(f"ws://{host}:1/")] == local


@pytest.fixture(scope="module")
def certificate(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """For `localhost`. Its key is beside it."""
    path = tmp_path_factory.mktemp("tls") / "localhost.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost"
    names = ["-addext", "subjectAltName=DNS:localhost"]
    files = ["-out", path, "-keyout", path.with_suffix(".key")]
    subprocess.run([*command.split(), *names, *files], check=True, capture_output=True)
    return path


@pytest.fixture
def tls(server: Server, certificate: Path) -> Iterator[Relay]:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, certificate.with_suffix(".key"))
    with Relay(server.url, context) as relay:
        yield relay


def test_a_match_is_played_over_tls(
    server: Server,
    tls: Relay,
    certificate: Path,
    join: Join,
    open_client: Connect,
    proxy: Relay,
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    seat = join("ada", f"https://localhost:{tls.port}", arena_id=server.open("first-walk"))
    assert open_client(through(tls, seat, "wss://localhost")).play(Walker()).scenario.passed
    assert proxy.requests == []


@pytest.mark.parametrize(
    ("host", "is_trusted", "reason"),
    [("localhost", False, "self.signed"), ("127.0.0.1", True, "mismatch")],
)
def test_a_bad_certificate_is_refused_at_once(
    server: Server,
    tls: Relay,
    certificate: Path,
    join: Join,
    open_client: Connect,
    monkeypatch: pytest.MonkeyPatch,
    host: str,
    is_trusted: bool,
    reason: str,
) -> None:
    if is_trusted:
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    seat, began = server.seat("first-walk"), time.monotonic()
    advice = f"is not trusted .*{reason}.*SSL_CERT_FILE"
    with pytest.raises(tickpit.DisconnectedError, match=advice):
        join("ada", f"https://{host}:{tls.port}")
    with pytest.raises(tickpit.DisconnectedError, match=advice) as failure:
        open_client(through(tls, seat, f"wss://{host}")).receive()
    assert time.monotonic() - began < 20
    assert seat.token not in str(failure.value)
