import json
import os
import stat
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx2
import psutil
import pytest
from jupyter_client.manager import start_new_kernel

from agentkit.core.errors import ModelError
from agentkit.host.keys import hide_keys
from agentkit.models.local.server import serve, stop
from agentkit.models.local.server_files import ServerFiles
from agentkit.settings import Endpoint
from tests.models.local.mirror import Mirror


def client(endpoint: Endpoint) -> httpx2.Client:
    headers = {"Authorization": f"Bearer {endpoint.api_key}"}
    return httpx2.Client(base_url=endpoint.base_url, headers=headers, trust_env=False, timeout=120)


def chat(endpoint: Endpoint, system: str = "Be brief.") -> Any:
    messages = [{"role": "system", "content": system}, {"role": "user", "content": "Hello"}]
    with client(endpoint) as http:
        body = {"messages": messages, "grammar": 'root ::= "hi"'}
        return http.post("chat/completions", json=body).raise_for_status().json()


def serving_code(model: Path, home: Path) -> str:
    return (
        "from pathlib import Path; from agentkit.models.local.server import serve; "
        f"print(serve(Path({str(model)!a}), Path({str(home)!a})).base_url)"
    )


def daemon_of(home: Path) -> psutil.Process:
    [files] = ServerFiles.all_in(home)
    wanted = {"agentkit.models.local.daemon", str(files.folder)}
    found = [p for p in psutil.process_iter(["cmdline"]) if wanted <= set(p.info["cmdline"] or [])]
    return max(found, key=psutil.Process.create_time)  # on Windows, a venv's stub comes first


def pretend_unused_for(seconds: float, files: ServerFiles) -> None:
    os.utime(files.address, (time.time() - seconds,) * 2)


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


def test_the_server_is_private(
    tiny_gguf: Path, model_home: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("OPENAI_API_KEY", "sk-not-for-the-daemon")
    endpoint = serve(tiny_gguf, model_home)

    assert endpoint.base_url.startswith("http://127.0.0.1:")
    assert chat(endpoint)["choices"][0]["message"]["content"] == "hi"
    assert chat(endpoint)["model"] == endpoint.model
    with pytest.raises(httpx2.HTTPStatusError, match="401"):
        chat(Endpoint(endpoint.base_url, "", "wrong"))
    with client(endpoint) as http:
        assert http.get(endpoint.base_url.removesuffix("v1")).status_code == 404  # no web page
    assert hide_keys(endpoint.api_key) == "[key hidden]"
    daemon = daemon_of(model_home)
    assert endpoint.api_key not in " ".join(daemon.cmdline())
    assert "OPENAI_API_KEY" not in daemon.environ()
    if sys.platform != "win32":
        address = ServerFiles.for_model(tiny_gguf, model_home).address
        assert stat.S_IMODE(address.stat().st_mode) == 0o600


def test_racing_programs_share_one_server_that_outlives_them(
    tiny_gguf: Path, model_home: Path
) -> None:
    command = [sys.executable, "-c", serving_code(tiny_gguf, model_home)]
    programs = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    # This would time out if the server kept their pipes open.
    urls = {program.communicate(timeout=120)[0].strip() for program in programs}
    assert urls == {serve(tiny_gguf, model_home).base_url}


def test_the_server_survives_a_kernel_restart(tiny_gguf: Path, model_home: Path) -> None:
    manager, kernel = start_new_kernel()
    try:
        kernel.execute_interactive(serving_code(tiny_gguf, model_home), timeout=120)
        _, key = ServerFiles.for_model(tiny_gguf, model_home).read_address()
        manager.interrupt_kernel()
        manager.restart_kernel()
    finally:
        kernel.stop_channels()
        manager.shutdown_kernel(now=True)
    assert serve(tiny_gguf, model_home).api_key == key


def test_a_crashed_server_is_replaced(tiny_gguf: Path, model_home: Path) -> None:
    first = serve(tiny_gguf, model_home)
    daemon_of(model_home).kill()
    wait_until(lambda: not ServerFiles.for_model(tiny_gguf, model_home).is_alive())

    second = serve(tiny_gguf, model_home)
    assert second.api_key != first.api_key
    assert chat(second)["choices"]


def test_an_idle_server_ends_and_comes_back(
    tiny_gguf: Path, model_home: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("AGENTKIT_LOCAL_IDLE_SECONDS", "200")
    files = ServerFiles.for_model(tiny_gguf, model_home)
    with Mirror() as silent_proxy:  # it accepts connections and never answers
        monkeypatch.setenv("HTTP_PROXY", silent_proxy.url)
        serve(tiny_gguf, model_home)
        pretend_unused_for(201, files)
        wait_until(lambda: not files.is_alive())
        assert chat(serve(tiny_gguf, model_home))["choices"]


def test_asking_for_the_server_counts_as_use(tiny_gguf: Path, shared_home: Path) -> None:
    files = ServerFiles.for_model(tiny_gguf, shared_home)
    serve(tiny_gguf, shared_home)
    pretend_unused_for(100, files)
    before = files.address.stat().st_mtime
    serve(tiny_gguf, shared_home)
    assert files.address.stat().st_mtime > before


def test_a_long_request_is_not_cut_off(tiny_gguf: Path, shared_home: Path) -> None:
    body = {"prompt": "a", "max_tokens": 4000, "stream": True, "grammar": "root ::= [c-z] root"}
    with (
        client(serve(tiny_gguf, shared_home)) as http,
        http.stream("POST", "completions", json=body) as response,
    ):
        lines = response.iter_lines()
        next(lines)
        pretend_unused_for(10_000, ServerFiles.for_model(tiny_gguf, shared_home))
        last = [line for line in lines if line.startswith("data: {")][-1]
    assert json.loads(last.removeprefix("data: "))["usage"]["completion_tokens"] == 4000


def test_alternating_prompts_are_not_read_again(tiny_gguf: Path, shared_home: Path) -> None:
    endpoint = serve(tiny_gguf, shared_home)
    prompts = ["Shared rules. " * 20 + f"You {job}. " * 10 for job in ("plan", "act", "judge")]
    for prompt in prompts:
        chat(endpoint, prompt)
    assert [chat(endpoint, prompt)["timings"]["prompt_n"] for prompt in prompts] == [1, 1, 1]


def test_stop_ends_only_this_homes_servers(
    tiny_gguf: Path, shared_home: Path, model_home: Path
) -> None:
    kept = serve(tiny_gguf, shared_home)
    serve(tiny_gguf, model_home)
    stop(model_home)

    assert not ServerFiles.for_model(tiny_gguf, model_home).is_alive()
    assert chat(kept)["choices"]


@pytest.mark.parametrize(
    ("size", "message"), [(0, "not a GGUF file"), (500, "incomplete"), (-2000, "incomplete")]
)
def test_a_truncated_file_is_explained(
    tiny_gguf: Path, model_home: Path, tmp_path: Path, size: int, message: str
) -> None:
    (tmp_path / "cut.gguf").write_bytes(tiny_gguf.read_bytes()[:size])
    with pytest.raises(ModelError, match=f"cut.gguf.*{message}.*AGENTKIT_LOCAL_MODEL"):
        serve(tmp_path / "cut.gguf", model_home)


def test_a_computer_without_xllamacpp_is_told_so(
    tiny_gguf: Path, model_home: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    (tmp_path / "xllamacpp.py").write_text("raise ImportError('no such DLL')", encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(ModelError, match=r"xllamacpp.*no such DLL.*OPENAI_BASE_URL"):
        serve(tiny_gguf, model_home)
