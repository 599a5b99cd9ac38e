import asyncio
import gzip
import mimetypes
from pathlib import Path

import httpx2
import pytest
from starlette.applications import Starlette
from starlette.routing import Mount

from agentkit.site.serving import static_files

RUNTIME = b"\0asm" * 100_000


@pytest.fixture
def ask():
    """Return a function that sends requests, all at once, to a site under a sub-path."""
    app = Starlette(routes=[Mount("/course", static_files(Path("site")))])
    Path("site/.git").mkdir(parents=True)
    for name in ("index.html", "a.mjs", "a.js", "a.wasm", "a.whl", ".git/config", "../secret"):
        Path("site", name).write_bytes(RUNTIME)

    async def send(paths, headers):
        async with httpx2.AsyncClient(transport=httpx2.ASGITransport(app)) as client:
            requests = [client.get(f"http://site.test/course/{p}", headers=headers) for p in paths]
            return await asyncio.gather(*requests)

    with asyncio.Runner() as runner:
        yield lambda *paths, **headers: runner.run(send(paths, headers))


def test_the_types_are_right_whatever_the_system_says(ask, monkeypatch):
    mimetypes.init()
    for suffix in (".mjs", ".js", ".wasm"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    types = [
        reply.headers["content-type"].split(";")[0] for reply in ask("a.mjs", "a.js", "a.wasm")
    ]
    assert types == ["text/javascript", "text/javascript", "application/wasm"]


def test_a_class_shares_one_compression(ask, monkeypatch):
    compress, compressed = gzip.compress, []
    monkeypatch.setattr(gzip, "compress", lambda *a, **k: compressed.append(a) or compress(*a, **k))
    for reply in ask(*["a.wasm"] * 20):
        assert reply.content == RUNTIME
        assert int(reply.headers["content-length"]) < len(RUNTIME) / 10
    assert ask("a.whl")[0].content == RUNTIME
    assert len(compressed) == 1
    assert "content-encoding" not in ask("a.js", **{"Accept-Encoding": "identity"})[0].headers
    assert ask("a.wasm", Range="bytes=1-3")[0].content == b"asm"


def test_a_browser_keeps_a_file_until_it_changes(ask):
    [first] = ask("")
    assert first.headers["cache-control"] == "no-cache"
    kept = {"If-None-Match": first.headers["etag"]}
    assert ask("", **kept)[0].status_code == 304
    Path("site/index.html").write_text("updated", "utf-8")
    assert ask("", **kept)[0].text == "updated"


def test_only_a_file_named_after_its_content_is_kept_without_asking(ask):
    hashed = ["python-0123456789ab/a.wasm", "course-0123456789ab.zip", "build/12.0abc123.js"]
    paths = [f"jupyter/{name}" for name in [*hashed, "build/bundle.js", "files/a.0abc123.js"]]
    for path in paths:
        Path("site", path).parent.mkdir(parents=True, exist_ok=True)
        Path("site", path).touch()
    is_kept = ["immutable" in reply.headers["cache-control"] for reply in ask(*paths)]
    assert is_kept == [True, True, True, False, False]


def test_only_the_site_is_served(ask):
    replies = ask(".git/config", "%2e%2e/secret", "missing.js", "%00")
    assert [reply.status_code for reply in replies] == [404] * 4
