"""deploy/nginx.conf and deploy/haproxy.cfg, run by the real proxies in front of the real server."""

import http.client
import json
import os
import re
import shutil
import socket
import ssl
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

import pytest
from websockets.sync.client import ClientConnection, connect

ROOT = Path(__file__).parents[1]
TICKPIT = os.environ.get("TICKPIT", str(ROOT / "target/debug/tickpit"))
HOST_TOKEN = "the-host-token-of-these-tests"
SECRET = "a-token-that-no-log-may-have"
NODE_HEADERS = re.findall(
    r'"(x-tickpit-[a-z-]+)"', (ROOT / "crates/server/src/cluster/link.rs").read_text()
)
METRICS = ["/metrics", "//metrics", "/%6detrics", "/%2fmetrics", "/./metrics", "/api/../metrics"]
METRICS += ["/metrics/", "/metrics?a=b", "/METRICS"]
SHORT_DUEL = {"timeLimitSeconds": 1, "maxPlayers": 2, "map": {"generate": {"width": 16}}}

# What people write first. nginx then sends the upstream's address as Host, and no forwarded header.
BARE_NGINX = """
server {
    listen 443 ssl;
    ssl_certificate /etc/ssl/tickpit/fullchain.pem;
    ssl_certificate_key /etc/ssl/tickpit/privkey.pem;
    location /arena/ {
        proxy_pass http://127.0.0.1:7700/;
        proxy_http_version 1.1;
        proxy_set_header Upgrade $http_upgrade;
        proxy_set_header Connection upgrade;
    }
}
"""
SHIPPED_NGINX = (ROOT / "deploy/nginx.conf").read_text()


def eventually(holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + 20
    while not holds():
        assert time.monotonic() < deadline, "it never came to hold"
        time.sleep(0.02)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def replaced(text: str, changes: dict[str, object]) -> str:
    for old, new in changes.items():
        text = text.replace(old, str(new))
    return text


@contextmanager
def daemon(command: list[Any], port: int, log: Path, **env: str) -> Iterator[None]:
    program = shutil.which(command[0], path=os.environ["PATH"] + ":/usr/sbin")
    assert program, f"this needs {command[0]} installed"
    with log.open("w") as output:
        process = subprocess.Popen(
            [program, *map(str, command[1:])], stdout=output, stderr=output, env=os.environ | env
        )
    try:
        eventually(lambda: process.poll() is not None or is_listening(port))
        assert process.poll() is None, log.read_text()
        yield
    finally:
        process.kill()
        process.wait()


@dataclass
class Certificate:
    """For `localhost`."""

    chain: Path
    key: Path
    root: Path


@pytest.fixture(scope="module")
def certificates(tmp_path_factory: pytest.TempPathFactory) -> dict[str, Certificate]:
    folder = tmp_path_factory.mktemp("tls")

    def make(name: str, flags: str) -> tuple[Path, Path]:
        command = (
            f"openssl req -x509 -newkey rsa:2048 -nodes -out {name}.pem -keyout {name}.pem.key"
        )
        subprocess.run(f"{command} {flags}".split(), cwd=folder, check=True, capture_output=True)
        return folder / f"{name}.pem", folder / f"{name}.pem.key"

    named = "-subj /CN=localhost -addext subjectAltName=DNS:localhost"
    root, _ = make("ca", "-subj /CN=issuer -addext keyUsage=keyCertSign")
    leaf = make("leaf", f"{named} -CA ca.pem -CAkey ca.pem.key -addext basicConstraints=CA:FALSE")
    own = make("own", named)
    return {"ca-signed": Certificate(*leaf, root), "self-signed": Certificate(*own, own[0])}


class Site:
    """A proxy and what is behind it. A test starts the parts that it needs."""

    def __init__(self, folder: Path, certificate: Certificate, stack: ExitStack) -> None:
        self.folder, self.certificate, self.stack = folder, certificate, stack
        self.port = self.upstream = free_port()
        while self.upstream == self.port:
            self.upstream = free_port()
        self.prefix = "/arena"

    @property
    def origin(self) -> str:
        return f"https://localhost:{self.port}"

    @property
    def url(self) -> str:
        return self.origin + self.prefix

    @property
    def tls(self) -> ssl.SSLContext:
        return ssl.create_default_context(cafile=self.certificate.root)

    def start_server(self, *flags: str) -> None:
        (arenas := self.folder / "arenas").mkdir()
        (arenas / "duel.json").write_text(json.dumps(SHORT_DUEL))
        command = [TICKPIT, "serve", "--port", self.upstream, "--data", self.folder / "data"]
        command += ["--arenas", arenas, "--no-demo", "--host-token", HOST_TOKEN]
        command += ["--public-url", self.url, "--log-level", "debug", *flags]
        self.stack.enter_context(daemon(command, self.upstream, self.folder / "tickpit.log"))

    def start_nginx(self, config: str = SHIPPED_NGINX) -> None:
        places = {
            "listen 443": f"listen 127.0.0.1:{self.port}",
            "127.0.0.1:7700": f"127.0.0.1:{self.upstream}",
            "/etc/ssl/tickpit/fullchain.pem": self.certificate.chain,
            "/etc/ssl/tickpit/privkey.pem": self.certificate.key,
            "/var/log/nginx": self.folder,
        }
        (self.folder / "site.conf").write_text(replaced(config, places))
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        # As on a real machine, the main file has logs of its own, which the site must override.
        (self.folder / "main.conf").write_text(f"""
            daemon off; master_process off; pid nginx.pid; error_log error.log info;
            events {{}}
            http {{
                {" ".join(f"{kind}_temp_path {kind};" for kind in kinds)}
                access_log access.log;
                include site.conf;
            }}""")
        command = ["nginx", "-e", "stderr", "-p", self.folder, "-c", self.folder / "main.conf"]
        self.stack.enter_context(daemon(command, self.port, self.folder / "nginx.log"))

    def start_haproxy(self) -> None:
        self.prefix = "/node-1"
        env = {f"TICKPIT_NODE_{number}": f"127.0.0.1:{self.upstream}" for number in (1, 2, 3)}
        env["TICKPIT_BIND"] = f"127.0.0.1:{self.port}"
        env["TICKPIT_CERTIFICATE"] = str(self.certificate.chain)
        command = ["haproxy", "-db", "-f", ROOT / "deploy/haproxy.cfg"]
        self.stack.enter_context(daemon(command, self.port, self.folder / "haproxy.log", **env))

    def start_echo(self) -> None:
        """In place of the server, one that answers every path with the headers that it got."""

        class Echo(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                self.send_response(200)
                self.end_headers()
                # HAProxy's health check hangs up without reading this.
                with suppress(ConnectionError):
                    self.wfile.write(str(self.headers).lower().encode())

        echo = self.stack.enter_context(HTTPServer(("127.0.0.1", self.upstream), Echo))
        threading.Thread(target=echo.serve_forever, args=[0.02]).start()
        self.stack.callback(echo.shutdown)

    def fetch(
        self, path: str, body: str | None = None, headers: dict[str, str] | None = None
    ) -> tuple[int, str]:
        """The path is sent as it is spelt."""
        link = http.client.HTTPSConnection("localhost", self.port, timeout=20, context=self.tls)
        try:
            link.request("GET" if body is None else "POST", path, body, headers or {})
            reply = link.getresponse()
            return reply.status, reply.read().decode()
        finally:
            link.close()

    def post(self, path: str, body: object, **headers: str) -> Any:
        status, text = self.fetch(self.prefix + path, json.dumps(body), headers)
        assert status < 300, text
        return json.loads(text)["data"]

    def stream(self, url: str, **options: Any) -> ClientConnection:
        return connect(url, ssl=self.tls, proxy=None, **options)

    def run(
        self, *args: str, url: str = "", is_trusted: bool = True
    ) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [TICKPIT, *args, "--url", url or self.url],
            env=self.environment(is_trusted),
            capture_output=True,
            text=True,
            timeout=30,
        )

    def environment(self, is_trusted: bool) -> dict[str, str]:
        env = {name: value for name, value in os.environ.items() if name != "SSL_CERT_FILE"}
        return env | ({"SSL_CERT_FILE": str(self.certificate.root)} if is_trusted else {})

    def join_over_mcp(self, url: str = "", is_trusted: bool = True) -> Any:
        """The result of one call of the `join` tool."""
        client = {"name": "test", "version": "1"}
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        call = {"name": "join", "arguments": {"gaii": "model"}}
        with subprocess.Popen(
            [TICKPIT, "mcp", "--url", url or self.url],
            env=self.environment(is_trusted),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as mcp:
            assert mcp.stdin and mcp.stdout
            for message in (
                {"id": 1, "method": "initialize", "params": hello},
                {"method": "notifications/initialized"},
                {"id": 2, "method": "tools/call", "params": call},
            ):
                print(json.dumps({"jsonrpc": "2.0", **message}), file=mcp.stdin, flush=True)
                reply = json.loads(mcp.stdout.readline()) if "id" in message else None
            mcp.kill()
        return reply["result"]

    def logs(self) -> str:
        return "".join(path.read_text() for path in self.folder.glob("*.log"))


@pytest.fixture
def site(tmp_path: Path, certificates: dict[str, Certificate]) -> Iterator[Site]:
    with ExitStack() as stack:
        yield Site(tmp_path, certificates["ca-signed"], stack)


@pytest.fixture
def shipped(site: Site) -> Site:
    site.start_server("--trusted-proxy", "127.0.0.1")
    site.start_nginx()
    return site


EITHER_PROXY = pytest.mark.parametrize("start_proxy", [Site.start_nginx, Site.start_haproxy])
EITHER_CERTIFICATE = pytest.mark.parametrize("kind", ["ca-signed", "self-signed"])
LOADTEST = ["loadtest", "--host-token", HOST_TOKEN, "--players", "4", "--ramp", "0.2"]
LOADTEST += ["--duration", "1", "--max-p99-ms", "5000"]


@EITHER_CERTIFICATE
def test_the_clients_play_over_tls(
    site: Site, certificates: dict[str, Certificate], kind: str
) -> None:
    site.certificate = certificates[kind]
    site.start_server("--trusted-proxy", "127.0.0.1")
    site.start_nginx()
    bot = site.run("bot", "hunter", "--json")
    assert bot.returncode == 0 and '"ranking"' in bot.stdout, bot.stderr
    joined = site.join_over_mcp()
    assert not joined.get("isError") and "a turn of" in joined["content"][0]["text"], joined
    load = site.run(*LOADTEST)
    assert load.returncode == 0, load.stdout + load.stderr
    assert '"/arena/metrics" 404' in site.logs()
    assert "token=" not in site.logs() and HOST_TOKEN not in site.logs()


@EITHER_CERTIFICATE
@pytest.mark.parametrize(
    ("host", "is_trusted", "advice"),
    [("localhost", False, "SSL_CERT_FILE"), ("127.0.0.1", True, "not valid for name")],
)
def test_the_clients_refuse_a_certificate_that_they_cannot_trust(
    site: Site,
    certificates: dict[str, Certificate],
    kind: str,
    host: str,
    is_trusted: bool,
    advice: str,
) -> None:
    site.certificate = certificates[kind]
    site.start_nginx()
    url = site.url.replace("localhost", host)
    for command in (["bot", "hunter"], LOADTEST):
        done = site.run(*command, url=url, is_trusted=is_trusted)
        assert done.returncode != 0 and "certificate" in done.stderr and advice in done.stderr
    refusal = site.join_over_mcp(url, is_trusted)
    assert refusal["isError"] and advice in refusal["content"][0]["text"]


@pytest.mark.parametrize("config", [SHIPPED_NGINX, BARE_NGINX], ids=["shipped", "bare"])
def test_a_browser_gets_the_viewer_and_plays(site: Site, config: str) -> None:
    site.start_server(*(["--trusted-proxy", "127.0.0.1"] if config == SHIPPED_NGINX else []))
    site.start_nginx(config)
    seat = site.post("/api/play", {"gaii": "a/b ü"}, Origin=site.origin)
    assert seat["streamUrl"].startswith(f"wss://localhost:{site.port}/arena/api/")
    assert all(seat[key].startswith(f"{site.url}/") for key in ("frameUrl", "watchUrl"))
    for path in ("/arena/", "/arena/docs", seat["watchUrl"].removeprefix(site.origin)):
        status, page = site.fetch(path, headers={"Accept": "text/html"})
        assets = re.findall(r'(?:src|href)="([^"]+)"', page)
        assert status == 200 and any(asset.endswith(".js") for asset in assets), page
        for asset in assets:
            assert asset.startswith("/arena/assets/") and site.fetch(asset)[0] == 200

    foreign = {"Origin": "https://elsewhere.example"}
    assert site.fetch("/arena/api/play", '{"gaii": "eve"}', foreign)[0] == 403
    if config == BARE_NGINX:
        # A proxy_pass with a path decodes the %2F.
        seat = site.post("/api/play", {"gaii": "ada"}, Origin=site.origin)
    with site.stream(seat["streamUrl"], origin=site.origin) as stream:
        stream.send('{"type": "command", "actions": [{"type": "wait"}]}')
        kinds = iter(lambda: json.loads(stream.recv(20))["type"], "match-ended")
        assert set(kinds) == {"player-frame", "ack"}


def test_an_arena_of_the_largest_size_gets_through(shipped: Site) -> None:
    host = {"Authorization": f"Bearer {HOST_TOKEN}"}
    largest = json.dumps(SHORT_DUEL).ljust(2 << 20)
    assert shipped.fetch("/arena/api/arenas", largest, host)[0] == 201


def test_a_silent_stream_outlasts_the_proxys_idle_limit(site: Site) -> None:
    site.start_server("--client-timeout-seconds", "2")
    impatient = SHIPPED_NGINX.replace("proxy_read_timeout 60s", "proxy_read_timeout 2s")
    assert impatient != SHIPPED_NGINX
    site.start_nginx(impatient)
    host = {"Authorization": f"Bearer {HOST_TOKEN}"}
    arena = site.post("/api/arenas", {**SHORT_DUEL, "minPlayers": 2}, **host)["arenaId"]
    seat = site.post(f"/api/arenas/{arena}/players", {"gaii": "ada"})
    with site.stream(seat["streamUrl"], ping_interval=None) as stream:
        assert json.loads(stream.recv(20))["frame"]["state"]["phase"] == "lobby"
        with pytest.raises(TimeoutError):
            stream.recv(4)
        site.post(f"/api/arenas/{arena}/players", {"gaii": "bob"})
        assert json.loads(stream.recv(20))["type"] == "player-frame"


def test_clients_have_their_own_limits_whatever_they_claim(site: Site) -> None:
    site.start_server("--trusted-proxy", "127.0.0.1", "--max-joins-per-minute", "1")
    site.start_nginx()

    def join(source: str, claimed: str) -> int:
        link = http.client.HTTPSConnection(
            "localhost", site.port, source_address=(source, 0), context=site.tls
        )
        site.stack.callback(link.close)
        link.request("POST", "/arena/api/play", '{"gaii": "ada"}', {"X-Forwarded-For": claimed})
        return link.getresponse().status

    assert join("127.0.0.2", "192.0.2.1") == 201
    assert join("127.0.0.2", "192.0.2.2") == 429
    assert join("127.0.0.3", "192.0.2.1") == 201


@EITHER_PROXY
def test_no_spelling_of_metrics_is_passed_on(
    site: Site, start_proxy: Callable[[Site], None]
) -> None:
    site.start_echo()
    start_proxy(site)
    for path in [*METRICS, *(site.prefix + path for path in METRICS)]:
        assert site.fetch(path)[0] == 404, path
    assert site.fetch(f"{site.prefix}/api/arenas/a/players/metrics")[0] == 200


@EITHER_PROXY
def test_a_client_cannot_pass_for_a_proxy_or_a_node(
    site: Site, start_proxy: Callable[[Site], None]
) -> None:
    site.start_echo()
    start_proxy(site)
    assert "x-tickpit-node-key" in NODE_HEADERS
    names = [*NODE_HEADERS, "Forwarded", "X-Real-IP"]
    names += ["X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"]
    status, passed = site.fetch(f"{site.prefix}/api", headers=dict.fromkeys(names, "forged"))
    assert status == 200 and "forged" not in passed
    assert "x-forwarded-for: 127.0.0.1\n" in passed and "x-forwarded-proto: https\n" in passed


@EITHER_PROXY
def test_no_token_is_logged_while_the_server_is_down(
    site: Site, start_proxy: Callable[[Site], None]
) -> None:
    start_proxy(site)
    referer = {"Referer": f"{site.url}/watch/a?token={SECRET}"}
    for path, headers in [
        ("/metrics", {}),
        ("/api/%zz", {}),
        ("/api/large", {"Content-Length": str(1 << 30)}),
        ("/api/long", {"Cookie": "a" * 20_000}),
        ("/api/last", {}),
    ]:
        assert site.fetch(f"{site.prefix}{path}?token={SECRET}", None, referer | headers)[0] >= 400
    eventually(lambda: re.search(r'/api/last"? 50[23]', site.logs()))
    assert SECRET not in site.logs()
