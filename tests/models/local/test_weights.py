import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
from huggingface_hub import constants

from agentkit.core.errors import ModelError
from agentkit.models.local import hub
from agentkit.models.local.names import DEFAULT_MODEL, SMALL_MODEL
from agentkit.models.local.weights import Weights, preferred_model
from tests.models.local.mirror import Mirror
from tests.models.local.test_template import converted

PUBLISHED = f"{SMALL_MODEL}-GGUF/smollm2-1.7b-instruct-q4_k_m.gguf"
CONTENT = b"GGUF" + bytes(range(256)) * 40


@pytest.fixture(autouse=True)
def mirror(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> Iterator[Mirror]:
    with Mirror() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("HF_TOKEN", "dummy-token")
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub-cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(hub, "PAUSE_SECONDS", 0)
        yield server
        server.shutdown()


def offer_source(mirror: Mirror, source: Path, repository: str = SMALL_MODEL) -> None:
    mirror.files |= {f"{repository}/{file.name}": file.read_bytes() for file in source.iterdir()}


def kept_files(home: Path) -> list[str]:
    return [path.name for path in home.rglob("*") if path.is_file() and path.suffix != ".lock"]


def test_the_publishers_file_is_taken_once(
    mirror: Mirror, tiny_source: Path, model_home: Path
) -> None:
    mirror.files[PUBLISHED] = CONTENT
    offer_source(mirror, tiny_source)
    weights = Weights(SMALL_MODEL, model_home)
    assert (weights.path, weights.label) == (None, "SmolLM2-1.7B-Instruct")
    assert weights.needs_download and "3.4 GB" in weights.download_size
    assert weights.english_only

    reports = []
    path = weights.fetch(lambda stage, done, total: reports.append((done, total)))

    assert path.read_bytes() == CONTENT
    assert not weights.needs_download
    assert weights.label == "SmolLM2-1.7B-Instruct Q4_K_M"
    assert Weights(SMALL_MODEL, model_home).fetch() == weights.path == path
    assert mirror.downloads == [(PUBLISHED, 0)]
    assert (reports[0], reports[-1]) == ((0, len(CONTENT)), (len(CONTENT), len(CONTENT)))


def test_a_refusal_leads_to_conversion_and_the_source_is_not_kept(
    mirror: Mirror, tiny_source: Path, model_home: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    offer_source(mirror, tiny_source)
    weights = Weights(SMALL_MODEL, model_home)
    weights.fetch()

    assert weights.label == "SmolLM2-1.7B-Instruct Q4_0"
    assert kept_files(model_home) == ["SmolLM2-1.7B-Instruct-Q4_0.gguf"]
    assert "Converting to Q4_0: 100%" in capsys.readouterr().err


@pytest.mark.parametrize("status", [403, 503])
def test_a_source_in_the_hub_cache_is_used_and_left_alone(
    mirror: Mirror, tiny_source: Path, model_home: Path, status: int
) -> None:
    cached = Path(constants.HF_HUB_CACHE, "models--" + SMALL_MODEL.replace("/", "--"))
    snapshot = shutil.copytree(tiny_source, cached / "snapshots" / ("0" * 40))
    (cached / "refs").mkdir()
    (cached / "refs" / "main").write_bytes(b"0" * 40)
    mirror.status_when_missing = status

    assert Weights(SMALL_MODEL, model_home).fetch().name.endswith("Q4_0.gguf")
    assert (snapshot / "model.safetensors").exists()


def test_a_dropped_download_resumes_and_is_not_taken_for_a_refusal(
    mirror: Mirror, tiny_source: Path, model_home: Path
) -> None:
    mirror.files[PUBLISHED] = CONTENT
    offer_source(mirror, tiny_source)
    mirror.drop_at = 4000
    weights = Weights(SMALL_MODEL, model_home)
    with pytest.raises(ModelError, match=r"try again.*HF_ENDPOINT"):
        weights.fetch()
    assert weights.path is None
    assert {name for name, _ in mirror.downloads} == {PUBLISHED}

    mirror.drop_at = None
    assert weights.fetch().read_bytes() == CONTENT
    assert mirror.downloads[-1] == (PUBLISHED, 4000)


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_hub_is_not_taken_for_a_refusal(
    mirror: Mirror, tiny_source: Path, model_home: Path, status: int
) -> None:
    offer_source(mirror, tiny_source)
    mirror.status_when_missing = status
    with pytest.raises(ModelError, match=f"HTTP {status}"):
        Weights(SMALL_MODEL, model_home).fetch()
    assert mirror.downloads == []


def test_an_interrupted_conversion_is_redone_without_downloading_again(
    mirror: Mirror, tiny_source: Path, tiny_gguf: Path, model_home: Path
) -> None:
    def interrupt(stage: str, done: int, total: int) -> None:
        if stage.startswith("Converting"):
            raise KeyboardInterrupt

    offer_source(mirror, tiny_source, "HuggingFaceTB/SmolLM2-135M-Instruct")
    weights = Weights("HuggingFaceTB/SmolLM2-135M-Instruct:q8_0", model_home)
    with pytest.raises(KeyboardInterrupt):
        weights.fetch(interrupt)
    assert weights.path is None

    mirror.files.clear()
    assert weights.fetch().read_bytes() == tiny_gguf.read_bytes()


def test_a_second_fetch_waits_for_the_first(mirror: Mirror, model_home: Path) -> None:
    mirror.files[PUBLISHED] = CONTENT
    downloading, waiting = threading.Event(), threading.Event()

    def hold_until_the_other_waits(stage: str, done: int, total: int) -> None:
        downloading.set()
        assert waiting.wait(60)

    with ThreadPoolExecutor() as pool:
        first = pool.submit(Weights(SMALL_MODEL, model_home).fetch, hold_until_the_other_waits)
        assert downloading.wait(60)
        second = Weights(SMALL_MODEL, model_home).fetch(lambda *report: waiting.set())
    assert first.result() == second
    assert mirror.downloads == [(PUBLISHED, 0)]


@pytest.mark.parametrize(
    ("ending", "file", "label"),
    [
        ("", "chat-1.5b-q4_k_m.gguf", "Chat-1.5B Q4_K_M"),
        (":Q8_0", "chat-1.5b.Q8_0.gguf", "Chat-1.5B Q8_0"),
        ("/large/chat-f16.gguf", "large/chat-f16.gguf", "chat-f16"),
    ],
)
def test_a_hub_name_picks_one_file(
    mirror: Mirror, model_home: Path, ending: str, file: str, label: str
) -> None:
    others = ["README.md", "a-mmproj-Q8_0.gguf", "a-q4_k_m-00001-of-00002.gguf", "a-q2_k.gguf"]
    for name in [*others, "chat-1.5b-q4_k_m.gguf", "chat-1.5b.Q8_0.gguf", "large/chat-f16.gguf"]:
        mirror.files[f"acme/Chat-1.5B-GGUF/{name}"] = b"GGUF" + name.encode()
    weights = Weights(f"acme/Chat-1.5B-GGUF{ending}", model_home)

    assert weights.fetch().read_bytes() == b"GGUF" + file.encode()
    assert weights.path is not None
    assert (weights.label, weights.english_only) == (label, False)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("acme/chat:Q5_0", "no Q5_0 GGUF file; .* :Q8_0"),
        ("acme/original", "no suitable GGUF file"),
        ("acme/missing", "does not serve acme/missing"),
        ("acme/original/page.txt", "no model file page.txt"),
        ("acme/fake/page.gguf", "not a GGUF file"),
        ("HuggingFaceTB/SmolLM2-135M-Instruct:Q2_K", ":Q4_0 or :Q8_0"),
        ("models/missing.gguf", "no model file missing.gguf"),
        ("~nobody-by-this-name/x.gguf", "no model file x.gguf"),
    ],
)
def test_a_name_that_matches_no_model_is_explained(
    mirror: Mirror, model_home: Path, name: str, message: str
) -> None:
    mirror.files["acme/chat/chat-Q8_0.gguf"] = CONTENT
    mirror.files["acme/original/model.safetensors"] = b"weights"
    mirror.files["acme/fake/page.gguf"] = b"<html>"
    weights = Weights(name, model_home)
    with pytest.raises(ModelError, match=message) as failure:
        weights.fetch()
    assert "AGENTKIT_LOCAL_MODEL" in str(failure.value)
    assert weights.path is None


def test_a_damaged_download_is_thrown_away(mirror: Mirror, model_home: Path) -> None:
    mirror.files[PUBLISHED] = CONTENT
    mirror.damages_files = True
    with pytest.raises(ModelError, match="arrived damaged"):
        Weights(SMALL_MODEL, model_home).fetch()
    assert kept_files(model_home) == []


@pytest.mark.parametrize("name", [SMALL_MODEL, "acme/chat"])
def test_a_wifi_sign_in_page_is_not_a_model(mirror: Mirror, model_home: Path, name: str) -> None:
    mirror.shows_sign_in_page = True
    with pytest.raises(ModelError, match="sign in"):
        Weights(name, model_home).fetch()


def test_a_full_disk_is_found_before_downloading(
    mirror: Mirror, model_home: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    mirror.files[PUBLISHED] = CONTENT
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=100))
    with pytest.raises(ModelError, match=r"disk space.*AGENTKIT_HOME"):
        Weights(SMALL_MODEL, model_home).fetch()
    assert mirror.downloads == []


def test_the_mirror_may_be_named_in_the_env_file(
    mirror: Mirror, model_home: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    mirror.files[PUBLISHED] = CONTENT
    monkeypatch.delenv("HF_ENDPOINT")
    Path(".env").write_text(f"HF_ENDPOINT={mirror.url}/\n", encoding="utf-8")
    assert Weights(SMALL_MODEL, model_home).fetch().read_bytes() == CONTENT


def test_ones_own_file_is_used_where_it_is(tiny_gguf: Path, model_home: Path) -> None:
    weights = Weights(str(tiny_gguf), model_home)
    assert weights.fetch() == weights.path == tiny_gguf
    assert weights.label == "tiny-Q8_0"


def test_importing_loads_no_heavy_library() -> None:
    code = "import sys, agentkit.models.local.weights, agentkit.models.local.server\n"
    loaded = subprocess.check_output(
        [sys.executable, "-c", code + "print(*sys.modules)"], text=True
    )
    assert not {"huggingface_hub", "numpy", "gguf", "xllamacpp"} & set(loaded.split())


def test_the_default_is_smollm3_unless_only_smollm2_is_here(mirror: Mirror, model_home: Path):
    mirror.files[PUBLISHED] = mirror.files["ggml-org/SmolLM3-3B-GGUF/SmolLM3-Q4_K_M.gguf"] = CONTENT
    assert preferred_model(model_home) == DEFAULT_MODEL == "HuggingFaceTB/SmolLM3-3B"
    Weights(SMALL_MODEL, model_home).fetch()
    assert preferred_model(model_home) == SMALL_MODEL
    Weights(DEFAULT_MODEL, model_home).fetch()
    assert Weights(preferred_model(model_home), model_home).label == "SmolLM3-3B Q4_K_M"


def test_smollm3_is_converted_from_its_two_halves(mirror: Mirror, model_home: Path) -> None:
    (source := Path("source")).mkdir()
    (source / "chat_template.jinja").write_text("{{ messages }}", "utf-8")
    expected = converted(source, "smollm3").read_bytes()
    offer_source(mirror, source, DEFAULT_MODEL)
    assert Weights(f"{DEFAULT_MODEL}:Q8_0", model_home).fetch().read_bytes() == expected
    assert kept_files(model_home) == ["SmolLM3-3B-Q8_0.gguf"]


def test_a_download_that_keeps_dropping_gets_there(mirror: Mirror, model_home: Path) -> None:
    mirror.files[PUBLISHED], mirror.max_bytes_at_once = CONTENT, 500
    assert Weights(SMALL_MODEL, model_home).fetch().read_bytes() == CONTENT
    assert [start for _, start in mirror.downloads] == list(range(0, len(CONTENT), 500))


def test_a_mirror_that_cannot_resume_starts_again(mirror: Mirror, model_home: Path) -> None:
    mirror.files[PUBLISHED], mirror.drop_at, mirror.ignores_ranges = CONTENT, 4000, True
    with pytest.raises(ModelError, match="try again"):
        Weights(SMALL_MODEL, model_home).fetch()
    mirror.drop_at = None
    assert Weights(SMALL_MODEL, model_home).fetch().read_bytes() == CONTENT


def test_a_mirror_gets_no_token_for_a_public_model(
    mirror: Mirror, model_home: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    Path("token").write_text("saved-login", "utf-8")
    monkeypatch.setattr(constants, "HF_TOKEN_PATH", "token")
    mirror.files[PUBLISHED] = CONTENT
    Weights(SMALL_MODEL, model_home).fetch()
    assert mirror.logins == {None}


def test_a_gated_model_gets_the_token_that_is_set_beside_its_mirror(
    mirror: Mirror, model_home: Path
) -> None:
    mirror.files[PUBLISHED], mirror.needs_a_login = CONTENT, True
    assert Weights(SMALL_MODEL, model_home).fetch().read_bytes() == CONTENT
    assert mirror.logins == {None, "Bearer dummy-token"}


def test_a_folders_env_file_cannot_send_the_environments_token_elsewhere(
    mirror: Mirror, model_home: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.delenv("HF_ENDPOINT")
    Path(".env").write_text(f"HF_ENDPOINT={mirror.url}", "utf-8")
    mirror.files[PUBLISHED], mirror.needs_a_login = CONTENT, True
    with pytest.raises(ModelError, match="set together"):
        Weights(SMALL_MODEL, model_home).fetch()
    assert mirror.logins == {None}
