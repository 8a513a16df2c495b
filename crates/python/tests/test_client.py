"""Both clients, against the real server."""

import asyncio
import json
import threading
from collections.abc import Callable

import numpy as np
import pytest
import tickpit
from clients import FIXED_WALK, Connect, Walker, next_turn, until
from hosting import Server
from msgspec.structs import fields
from tickpit import Debug, DebugCircle, DebugLine, Defend, Move, Point, Wait
from websockets.sync.client import connect
from websockets.sync.server import ServerConnection, serve


def test_the_baseline_and_the_map_are_kept(server: Server, open_client: Connect) -> None:
    client = open_client(server.seat("first-walk", **FIXED_WALK))
    first = next_turn(client)
    ahead = set(first.map)
    assert (12, 3) in ahead and (2, 3) not in ahead
    client.send(tickpit.Aim(180))
    next_turn(client)
    client.send(Wait())
    later = next_turn(client)
    assert later.frame.arena_baseline is None
    assert later.baseline == first.baseline and later.baseline.map_width == 19
    assert ahead | {(2, 3)} <= set(later.map)
    assert later.map[0, 3].terrain == "wall"


def test_every_action_is_one_that_the_server_takes(server: Server, open_client: Connect) -> None:
    client, here = open_client(server.seat("first-walk")), Point(np.float32(5), np.int64(3))
    actions = [
        *(Move(90, 1, 2), tickpit.Aim(1), tickpit.Scan(90, 5, 1, 0), tickpit.Project(2)),
        *(Defend(1, 1), tickpit.Siphon("it", 1), tickpit.Recover(), tickpit.Tow("it")),
        *(tickpit.Hack("it"), tickpit.Release("tow"), tickpit.Signal("hello", here)),
        *(tickpit.Drone(here), tickpit.Kick(0, 1), Wait(), tickpit.Withdraw()),
    ]
    assert {type(action) for action in actions} == set(tickpit.actions.AnyAction.__args__)
    next_turn(client)
    for action in actions:
        command_id = client.send(action)
        view = until(client, lambda view: view.observation.action_results)
        (result,) = view.observation.action_results
        assert (result.command_id, result.type) == (command_id, type(action).__name__.lower())


def test_a_refusal_has_the_servers_code_and_leaves_the_turn_open(
    server: Server, open_client: Connect
) -> None:
    client = open_client(server.seat("first-walk"))
    turn = next_turn(client).state.turn
    with pytest.raises(tickpit.RefusedError, match="give a move `headingDegrees`") as refusal:
        client.send(Move())
    assert refusal.value.code == "invalid-request"
    assert refusal.value.field == "actions[0].headingDegrees"
    with pytest.raises(tickpit.RefusedError, match="too-large"):
        client.send(tickpit.Signal("x" * 20_000))
    with pytest.raises(tickpit.RefusedError, match="#ff8800"):
        client.send(Wait(), debug=Debug(lines=[DebugLine(Point(1, 1), Point(2, 2), "red")]))
    client.send(Wait(), debug=Debug("hello", circles=[DebugCircle(Point(1, 1), 2, "#00ff00")]))
    with pytest.raises(tickpit.RefusedError, match="stale-turn"):
        client.send(Wait())
    assert next_turn(client).state.turn == turn + 1


def test_frames_that_pile_up_come_as_one_and_lose_nothing(
    server: Server, open_client: Connect
) -> None:
    seat = server.seat("first-walk", clock="manual")
    server.steer(seat, "start")
    client, sent = open_client(seat), []
    next_turn(client)
    for _ in range(3):
        sent.append(client.send(Defend(1)))
        server.steer(seat, "step")
    # The ack comes after the three frames.
    client.send(Wait())
    seen = client.receive().observation
    assert [result.command_id for result in seen.earlier_action_results] == sent[:2]
    assert [result.command_id for result in seen.action_results] == sent[2:]
    assert all(any(command_id in event for event in seen.events) for command_id in sent)


def test_notices_that_pile_up_are_all_kept(server: Server, open_client: Connect) -> None:
    seat = server.seat("first-walk", clock="manual")
    client = open_client(seat)
    client.receive()
    server.steer(seat, "start")
    server.steer(seat, "step")
    # The ack comes after both frames.
    client.send(Wait())
    seen = client.receive().observation
    started, begun = seen.notices[:2]
    assert (started.type, started.player_count) == ("match-started", 1)
    assert (begun.type, begun.stage, begun.text) == ("stage-begun", 1, seen.events[1])
    assert list(seen.arena.mode_params.side_scores.values()) == [0]


def test_a_notice_has_the_fields_of_every_type_that_the_server_sends(server: Server) -> None:
    schemas = server.http.get(f"{server.url}/openapi.json").json()["components"]["schemas"]
    sent = {name for variant in schemas["NoticeKind"]["oneOf"] for name in variant["properties"]}
    assert {field.encode_name for field in fields(tickpit.Notice)} == sent | {"text"}


@pytest.mark.parametrize("ending", [Server.kill, Server.stop])
def test_a_match_goes_on_through_a_restart(
    own_server: Server, open_client: Connect, ending: Callable[[Server], None]
) -> None:
    client = open_client(own_server.seat("first-walk"))
    next_turn(client)
    client.send(Move(0))
    before = next_turn(client)
    ending(own_server)
    restart = threading.Thread(target=own_server.start)
    restart.start()
    command_id = client.send(Move(0))
    restart.join()
    after = next_turn(client)
    assert after.state.turn == before.state.turn + 1
    assert after.observation.action_results[0].command_id == command_id
    client.send(Wait())
    assert client.play(Walker()).reason == "scenario-passed"


def test_a_command_whose_ack_is_lost_runs_once(server: Server, open_client: Connect) -> None:
    seat, lost = server.seat("first-walk", clock="manual"), []
    server.steer(seat, "start")

    def relay(player: ServerConnection) -> None:
        with connect(seat.stream_url) as upstream:
            upstream.recv()
            upstream.send(player.recv())
            ack = upstream.recv()
        if lost:
            player.send(ack)
        lost.append(json.loads(ack)["commandId"])

    with serve(relay, "127.0.0.1", 0) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        command_id = open_client(f"ws://127.0.0.1:{proxy.socket.getsockname()[1]}").send(Defend(7))
    assert command_id == lost[0]
    server.steer(seat, "step", {"steps": 3})
    assert open_client(seat).receive().me.energy_reserve == 93


def test_a_bot_plays_on_after_a_server_could_not_write(
    server: Server, open_client: Connect
) -> None:
    seat, refused = server.seat("first-walk"), []

    def relay(player: ServerConnection) -> None:
        with connect(seat.stream_url) as upstream:
            while '"ended"' not in (text := upstream.recv()):
                player.send(text)
                if '"awaitingYou":true' not in text:
                    continue
                if not refused:
                    refused.append(json.loads(player.recv())["requestId"])
                    error = {"code": "unavailable", "message": "it cannot write"}
                    player.send(json.dumps({"error": error, "requestId": refused[0]}))
                    player.send(text)
                upstream.send(player.recv())
            player.send(text)
            player.send(upstream.recv())

    with serve(relay, "127.0.0.1", 0) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        client = open_client(f"ws://127.0.0.1:{proxy.socket.getsockname()[1]}")
        assert client.play(Walker()).scenario.passed and refused
        # An async client that is not running would keep the proxy's shutdown waiting for 10 s.
        client.close()


def test_a_rematch_has_a_new_map_and_result(server: Server, open_client: Connect) -> None:
    seat = server.seat("first-walk", **FIXED_WALK)
    client = open_client(seat)
    first = client.play(Walker())
    assert open_client(seat).play(Walker()) == first
    client = open_client(seat)
    client.play(Walker())
    server.steer(seat, "reset")
    view = next_turn(client)
    assert client.result is None and (2, 3) not in view.map
    client.send(Wait())
    second = client.play(Walker())
    assert second.scenario.passed and second.session_id != first.session_id


def test_it_gives_up_when_trying_again_cannot_help(
    own_server: Server, open_client: Connect
) -> None:
    seat = own_server.seat("first-walk")
    with pytest.raises(tickpit.RefusedError, match="unauthorized"):
        open_client(seat.stream_url.replace(seat.token, "wrong")).receive()
    with pytest.raises(ValueError, match="is no stream"):
        open_client(own_server.url).receive()
    older, newer = open_client(seat), open_client(seat, reconnect_seconds=0)
    next_turn(older)
    next_turn(newer)
    with pytest.raises(tickpit.DisconnectedError, match="a newer connection"):
        until(older, lambda view: False)
    own_server.kill()
    with pytest.raises(tickpit.DisconnectedError, match="raise reconnect_seconds") as failure:
        until(newer, lambda view: False)
    assert seat.token not in str(failure.value)
    with pytest.raises(tickpit.DisconnectedError, match="start `tickpit serve`"):
        tickpit.join("late", own_server.url)


def test_joining_is_refused_with_the_servers_words(server: Server) -> None:
    arena_id = server.open("duel", joinCode="sesame", lobbySeconds=600)
    with pytest.raises(tickpit.RefusedError, match="wrong-join-code"):
        tickpit.join("ada", server.url, arena_id=arena_id)
    name = "a/b ü"
    assert tickpit.join(name, server.url, arena_id=arena_id, join_code="sesame").gaii == name
    with pytest.raises(tickpit.RefusedError, match="did you mean `duel`"):
        asyncio.run(tickpit.join_async("ada", server.url, template="dule"))


def test_an_async_bot_plays(server: Server) -> None:
    class Thinker(tickpit.AsyncBot):
        async def act(self, view: tickpit.View) -> tickpit.Decision:
            return await asyncio.to_thread(Walker().act, view)

    async def play() -> tickpit.MatchResult:
        seat = await tickpit.join_async("thinker", server.url, arena_id=server.open("first-walk"))
        async with tickpit.AsyncClient(seat) as client:
            return await client.play(Thinker())

    assert asyncio.run(play()).scenario.passed


def test_a_stream_is_compact_beyond_loopback(
    server: Server, monkeypatch: pytest.MonkeyPatch
) -> None:
    agreed = []

    def noting(url: str, **options: object):
        socket = connect(url, **{**options, "proxy": None})
        agreed.append(socket.response.headers.get("Sec-WebSocket-Extensions"))
        return socket

    monkeypatch.setattr("tickpit._client.connect", noting)
    with tickpit.Client(server.seat("first-walk")) as client:
        client.receive()
    monkeypatch.setattr("tickpit._redial.is_loopback", lambda _: False)
    with tickpit.Client(server.seat("first-walk")) as client:
        for _ in range(5):
            next_turn(client)
            assert client.send(tickpit.Signal("the same again"))
    assert agreed == [None, "permessage-deflate; client_no_context_takeover"]


def test_a_client_can_ask_for_fewer_frames(server: Server) -> None:
    seat = server.seat("first-walk", clock="realtime")
    with tickpit.Client(seat, frames_per_second=4) as client:
        ticks = [until(client, lambda view: view.state.tick).state.tick for _ in range(4)]
    assert len({tick // 15 for tick in ticks}) == 4
    with pytest.raises(tickpit.RefusedError, match="framesPerSecond"):
        tickpit.Client(seat, frames_per_second=60).receive()
