"""The guard, given other Host and Origin headers; and the ways in which `serve` refuses to start."""

import http.client
import signal
import socket
import subprocess
import sys
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient
from starlette.websockets import WebSocket, WebSocketDisconnect
from support import run

from quintain.web.guard import MOST_BYTES, AccessPolicy, RequestGuard

SOCKET = "/_nicegui_ws/socket.io/?EIO=4&transport="
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}
FOREIGN = [
    {"Host": "other.example"},
    {"Host": "localhost.other.example"},
    {"Host": "127.0.0.1@other.example"},
    {"Host": "other.example", "Origin": "http://other.example"},
    {"Origin": "http://other.example"},
    {"Origin": "http://127.0.0.1:1"},
    {"Origin": "null"},
    {"Sec-Fetch-Site": "cross-site"},
    {"Sec-Fetch-Site": "same-site"},
]


def fetch(server, path, headers, method="GET"):
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)) as connection:
        connection.request(method, path, headers=headers)
        return connection.getresponse()


@pytest.mark.parametrize(
    ("path", "usual", "status"),
    [
        ("/dice", {}, 200),
        ("/static/mark.svg", {}, 200),
        (SOCKET + "polling", {}, 200),
        (SOCKET + "websocket", UPGRADE, 101),
    ],
)
def test_other_hosts_and_sites_are_refused_on_pages_files_and_sockets(server, path, usual, status):
    assert fetch(server, path, usual | {"Origin": server.address}).status == status
    assert fetch(server, path, usual | {"Host": f"localhost:{server.port}"}).status == status
    assert [fetch(server, path, usual | headers).status for headers in FOREIGN] == [403] * len(FOREIGN)


def test_a_page_may_neither_load_from_elsewhere_nor_be_framed(server):
    policy = fetch(server, "/dice", {}).getheader("Content-Security-Policy")
    assert "default-src 'self'" in policy
    assert "frame-ancestors 'none'" in policy


@pytest.mark.parametrize("headers", [{"Content-Length": str(MOST_BYTES + 1)}, {"Transfer-Encoding": "chunked"}])
def test_an_upload_past_the_limit_is_refused_unread(server, headers):
    assert fetch(server, "/_nicegui/client/1/upload/1", headers, "POST").status == 413


async def inside(scope, receive, send):
    if scope["type"] == "http":
        await PlainTextResponse("inside")(scope, receive, send)
    else:
        await WebSocket(scope, receive, send).accept()


@pytest.fixture(autouse=True)
def own_signal_handler():
    """The command sets one, and here it runs within this process."""
    before = signal.getsignal(signal.SIGTERM)
    yield
    signal.signal(signal.SIGTERM, before)


@pytest.fixture
def shared():
    """A guard with a token, called within this process."""
    return TestClient(RequestGuard(inside, AccessPolicy.shared("0.0.0.0", "sesame")), base_url="http://127.0.0.1:8642")


@pytest.mark.parametrize("query", ["", "&token=", "&token=wrong", "&token=s%C3%A9same"])
def test_without_the_token_a_shared_workbench_only_asks_for_it(shared, query):
    refused = shared.get(f'/table?fight="><b>{query}')
    assert refused.status_code == 401
    assert 'name="fight" value="&#34;&gt;&lt;b&gt;"' in refused.text
    with pytest.raises(WebSocketDisconnect), shared.websocket_connect("ws://127.0.0.1:8642/"):
        pass


def test_the_token_moves_from_the_address_to_a_cookie(shared):
    admitted = shared.get("/table?token=sesame&fight=one")
    assert (admitted.text, str(admitted.url)) == ("inside", "http://127.0.0.1:8642/table?fight=one")
    assert shared.get("/odds").text == "inside"
    assert shared.get("/odds", headers={"Host": "other.example:8642"}).status_code == 403
    assert shared.get("/odds", headers={"Origin": "http://other.example"}).status_code == 403


def test_over_a_real_socket_only_the_token_opens_pages_and_sockets():
    """The workbench itself, on loopback, under the policy that it takes for an address that others can reach."""
    script = (
        "import ipaddress, quintain; ipaddress.IPv4Address.is_loopback = False; quintain.serve(port=0, no_browser=True)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as process:
        try:
            link = urlsplit(process.stdout.readline().split()[-1])
            assert (link.hostname, link.query[:6]) == ("127.0.0.1", "token=")
            asked = [("/dice", {}), ("/static/mark.svg", {}), (SOCKET + "websocket", UPGRADE), ("/reports/1/", {})]
            assert [fetch(link, path, headers).status for path, headers in asked] == [401, 401, 403, 401]
            assert fetch(link, "/dice?token=wrong", {}).status == 401
            admitted = fetch(link, f"/dice?{link.query}&expression=d6", {})
            assert (admitted.status, admitted.getheader("Location")) == (303, "/dice?expression=d6")
            cookie = {"Cookie": admitted.getheader("Set-Cookie").partition(";")[0]}
            assert [fetch(link, path, headers | cookie).status for path, headers in asked] == [200, 200, 101, 404]
            assert fetch(link, "/dice", {"Cookie": cookie["Cookie"] + "x"}).status == 401
        finally:
            process.terminate()


def test_a_port_in_use_is_explained(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = run(capsys, "serve", "--no-browser", "--port", taken.getsockname()[1])
    assert (ran.status, ran.out) == (2, "")
    assert "another --port" in ran.err


@pytest.mark.parametrize(
    ("words", "message"),
    [(["delvers-dep"], 'Did you mean "delvers-deep"?'), (["--port", "70000"], "0 to 65535"), (["--host", ""], "empty")],
)
def test_a_mistake_is_refused_before_anything_starts(capsys, words, message):
    ran = run(capsys, "serve", "--no-browser", *words)
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err


def test_the_server_is_not_imported_by_other_commands():
    script = "import sys, quintain.cli.app; sys.exit(bool({'nicegui', 'starlette'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
