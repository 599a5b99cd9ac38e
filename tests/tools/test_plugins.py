import json
from base64 import b64encode
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from agentkit import Call, Run
from agentkit.cli import main
from agentkit.models import Scripted
from agentkit.tools import Plugin, http_tool, plugin_tools
from agentkit.tools.plugins import ApiKey, Bearer, OAuth, auth
from tests.cli.test_cli import events
from tests.endpoint import call, calls
from tests.helpers import of_kind
from tests.web_service import WebService

SECRET = "shop-secret/0123456789"
AWKWARD = "a/../b?c=1&d #é 库存%20{id}\r\nX: y"
SHOP = """
server: {url}/v1
auth: {{type: api_key, env: SHOP_KEY}}
tools:
  stock:
    description: How many are left
    path: /items/{{item}}
    parameters: {{item: string}}
  with_tax:
    parameters: {{price: number}}
    script: price * 1.25
"""


@pytest.fixture
def service(monkeypatch):
    monkeypatch.setenv("SHOP_KEY", SECRET)
    with WebService() as server:
        yield server


def results(tool, *all_args):
    script = Scripted([*(Call(tool.name, args) for args in all_args or [{}]), "Done."])
    run = Run("function_calling", "task", [tool], script).finish()
    run.save("run.json")
    assert "0123456789" not in Path("run.json").read_text("utf-8")
    return of_kind(run, "observation")


def test_arguments_are_encoded_into_the_path_the_query_and_the_body(service):
    parameters = {"id": "string", "tags": {"type": "array", "in": "query"}, "note": "string"}
    tool = http_tool("edit", f"{service.url}/books/{{id}}?v=2&v=3", parameters, method="put")
    assert results(tool, {"id": AWKWARD, "tags": [AWKWARD, True], "note": AWKWARD})[0].text == "ok"
    (request,) = service.seen
    address = urlsplit(request.path)
    assert address.path.startswith("/books/a%2F..%2Fb%3Fc%3D1%26d%20%23%C3%A9")
    assert parse_qs(address.query) == {"tags": [AWKWARD, "true"], "v": ["2", "3"]}
    assert (request.method, json.loads(request.body)) == ("PUT", {"note": AWKWARD})


def test_wrong_arguments_send_nothing(service):
    tool = http_tool("get", f"{service.url}/books/{{id}}", {"id": "string"})
    tries = results(tool, {"id": ".."}, {"id": ""}, {"id": 7}, {}, {"id": "a", "admin": True})
    assert ([each.error for each in tries], service.seen) == ([True] * 5, [])


@pytest.mark.parametrize(
    ("sign_in", "sent"),
    [
        (ApiKey("SHOP_KEY"), lambda r: r.headers["X-API-Key"]),
        (ApiKey("SHOP_KEY", query="key"), lambda r: parse_qs(urlsplit(r.path).query)["key"][0]),
        (Bearer("SHOP_KEY"), lambda r: r.headers["Authorization"].removeprefix("Bearer ")),
    ],
)
def test_the_secret_reaches_its_server_and_is_hidden_when_echoed(service, sign_in, sent):
    service.respond = lambda request: (403, f"{request.path} {request.headers}", {})
    (result,) = results(http_tool("get", service.url, auth=sign_in))
    assert sent(service.seen[0]) == SECRET
    assert "HTTP 403" in result.text
    assert "[key hidden]" in result.text


def test_a_secret_may_be_in_the_env_file_and_its_absence_is_named(service):
    tool = http_tool("get", service.url, auth=Bearer("OTHER_KEY"))
    assert "OTHER_KEY is not set" in results(tool)[0].text
    Path(".env").write_text(f'OTHER_KEY="{SECRET}"', "utf-8")
    assert results(tool)[0].text == "ok"


def test_oauth_keeps_its_token_until_it_expires_or_is_refused(service, monkeypatch):
    monkeypatch.setenv("SHOP_ID", "me")
    issued, valid = [], set()

    def respond(request):
        if request.path != "/token":
            return (200 if request.headers["Authorization"] in valid else 401), "ok", {}
        basic = b64encode(b"me:shop-secret%2F0123456789").decode()
        assert request.headers["Authorization"] == f"Basic {basic}"
        assert parse_qs(request.body) == {"grant_type": ["client_credentials"], "scope": ["read"]}
        issued.append(f"token-{len(issued)}-0123456789")
        valid.add(f"Bearer {issued[-1]}")
        return 200, {"access_token": issued[-1], "expires_in": 600}, {}

    def tokens_after_two_calls():
        assert [result.text for result in results(tool, {}, {})] == ["ok", "ok"]
        return len(issued)

    service.respond = respond
    sign_in = OAuth(f"{service.url}/token", "SHOP_ID", "SHOP_KEY", "read")
    tool = http_tool("get", service.url, auth=sign_in)
    assert tokens_after_two_calls() == 1
    valid.clear()
    assert tokens_after_two_calls() == 2
    later = auth.time.monotonic() + 600
    monkeypatch.setattr(auth, "time", type("Clock", (), {"monotonic": lambda: later}))
    assert tokens_after_two_calls() == 3


def test_a_redirect_is_followed_only_on_the_same_server(service):
    with WebService() as other:
        moves = {"/old": "/new", "/away": other.url, "/loop": "/loop"}
        service.respond = lambda r: (
            (302, "", {"Location": moves[r.path]}) if r.path in moves else (200, "moved", {})
        )
        tool = http_tool("get", f"{service.url}/{{to}}", {"to": "string"}, auth=Bearer("SHOP_KEY"))
        old, away, loop = results(tool, {"to": "old"}, {"to": "away"}, {"to": "loop"})
    assert (old.text, other.seen) == ("moved", [])
    assert "another host" in away.text
    assert "more than 5 times" in loop.text


def test_size_and_time_are_bounded_and_a_post_is_not_repeated_unasked(service):
    def endless(piece, pause):
        while not service.closing.wait(pause):
            yield piece

    service.respond = lambda _: (200, endless("a" * 65536, 0), {})
    assert "limit of 1,000,000 bytes" in results(http_tool("get", service.url))[0].text
    service.respond = lambda _: (200, endless("a", 0.05), {})
    (result,) = results(http_tool("pay", service.url, method="POST", timeout=0.5), {}, {})
    assert "outcome is unknown" in result.text
    assert len(service.seen) == 2


def test_a_folder_of_plugins_on_the_command_line(service, endpoint, capsys):
    Path("plugins").mkdir()
    Path("plugins/shop.yaml").write_text(SHOP.format(url=service.url), "utf-8-sig")
    asked = [call("shop__stock", '{"item": "pen"}'), call("shop__with_tax", '{"price": 8}', "2")]
    endpoint.replies = [calls(*asked), "Done."]
    status = main(["run", "function-calling", "task", "--tools", "shop.*", "--json"])
    out = capsys.readouterr().out
    seen = [
        (event["tool"], event["text"]) for event in events(out) if event["kind"] == "observation"
    ]
    assert (status, seen) == (0, [("shop.stock", "ok"), ("shop.with_tax", "10.0")])
    assert service.seen[0].path == "/v1/items/pen"
    for typo, advice in [("shop.stok", "'shop.stock'?"), ("shp.stock", "'shop'?")]:
        main(["run", "react", "task", "--tools", typo])
        assert advice in capsys.readouterr().err


def test_any_function_can_be_the_loader_and_any_tool_a_plugins():
    def double(x: int) -> int:
        """Twice x."""
        return 2 * x

    (tool,) = plugin_tools(["maths.double"], {"maths": Plugin("maths", [double])}.get)
    assert results(tool, {"x": 4})[0].text == "8"


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"auth": {"type": "bearer", "env": "OPENAI_API_KEY"}}, "meant for another host"),
        ({"auth": {"type": "bearer", "env": SECRET}}, "not the secret itself"),
        ({"auth": {"type": "berer"}}, "Did you mean 'bearer'"),
        ({"server": "http://{host}/"}, "fixed host"),
        ({"server": "file:///notes"}, "must begin with http"),
        ({"tools": {"a": {"path": "/{id}"}}}, "Tool 'a'.*id must be a required"),
        ({"tools": {"a": {"path": "/", "metod": "GET"}}}, "Did you mean 'method'"),
        ({"tools": {"a": {"script": "1", "parameters": {"x": "text"}}}}, "parameters"),
    ],
)
def test_a_wrong_plugin_is_refused_with_the_cause(change, complaint):
    plugin = {"server": "http://127.0.0.1:9", "tools": {"a": {"path": "/"}}}
    with pytest.raises(ValueError, match=complaint):
        Plugin.from_dict(plugin | change, "shop")


def test_oauth_names_a_refused_scope(service, monkeypatch):
    monkeypatch.setenv("SHOP_ID", "me")
    service.respond = lambda request: (400, {"error": "invalid_scope"}, {})
    sign_in = OAuth(f"{service.url}/token", "SHOP_ID", "SHOP_KEY", "everything")
    (result,) = results(http_tool("get", service.url, auth=sign_in), {})
    assert ("check the plugin's scope" in result.text, "SHOP_KEY" in result.text) == (True, False)
