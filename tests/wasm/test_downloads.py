import os
import socket
import ssl
import subprocess
import traceback
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from shutil import which

import pytest
from pypi_simple import PYPI_SIMPLE_ENDPOINT

from agentkit.host.textfiles import FileError
from agentkit.wasm import registry_client
from agentkit.wasm.downloads import DownloadError, cache_folder, fetch, published_files
from agentkit.wasm.registries import python_registries
from tests.wasm.registry import CONTENT, TARBALL, WHEEL, Registry


@pytest.fixture(autouse=True)
def no_configuration(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.upper().startswith(("PIP_", "UV_", "NPM_", "XDG_")) or "_PROXY" in name.upper():
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE", "APPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr(registry_client, "PAUSE_SECONDS", 0)


@pytest.fixture
def unnamed():
    with Registry() as server:
        yield server


@pytest.fixture
def registry(monkeypatch, unnamed):
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_INDEX_URL", f"{unnamed.url}/mirror/simple")
    monkeypatch.setenv("NPM_CONFIG_REGISTRY", f"{unnamed.url}/npm/")
    return unnamed


def content_of(pin):
    return fetch([pin])[pin.name].read_bytes()


def failure_of(pin):
    with pytest.raises(DownloadError) as caught:
        fetch([pin])
    assert [path.name for path in cache_folder().rglob("*") if path.name != "lock"] == []
    return "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize("speaks_json", [True, False])
def test_a_second_build_makes_no_request(registry, speaks_json, capsys):
    registry.speaks_json = speaks_json
    files = fetch([WHEEL, TARBALL])
    assert [file.read_bytes() for file in files.values()] == [CONTENT, CONTENT]
    assert registry.requests[1][0] == f"/mirror/files/{WHEEL.file}"
    assert "2/2" in capsys.readouterr().err
    registry.requests.clear()
    assert fetch([WHEEL, TARBALL]) == files
    assert not registry.requests
    assert published_files("pypi", WHEEL.name, "1.0") == [WHEEL]
    assert published_files("npm", TARBALL.name, "2.0.0") == [TARBALL]


def test_a_damaged_file_is_fetched_again_once_by_two_builds(registry):
    fetch([TARBALL])[TARBALL.name].write_bytes(b"half")
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(content_of, [TARBALL] * 2)) == [CONTENT] * 2
    assert len(registry.requests) == 2


def test_two_data_folders_can_share_the_downloads(registry, monkeypatch):
    monkeypatch.setenv("AGENTKIT_DOWNLOADS", "shared")
    first = fetch([TARBALL])
    monkeypatch.setenv("AGENTKIT_HOME", "another")
    assert fetch([TARBALL]) == first


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("pin", "file", "text"),
    [
        (WHEEL, "pip.ini", "# 镜像\n[global]\nindex_url = URL/simple\ntimeout = 60\n"),
        (WHEEL, "uv.toml", '[[index]]\nurl = "URL/simple"\ndefault = true\n'),
        (WHEEL, "~/.config/uv/uv.toml", 'index-url = "URL/simple/"\n'),
        (WHEEL, "pyproject.toml", '[[tool.uv.index]]\nname = "mirror"\nurl = "URL/simple"\n'),
        (TARBALL, "~/.npmrc", "; a comment\nregistry = URL/ ; the school's\n"),
        (TARBALL, ".npmrc", '@scope:registry="URL"\n'),
    ],
)
def test_a_mirror_is_found_in_a_file(unnamed, monkeypatch, pin, file, text, encoding):
    monkeypatch.setenv("PIP_CONFIG_FILE", "pip.ini")
    path = Path(file).expanduser()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text.replace("URL", unnamed.url), encoding, newline="\r\n")
    assert content_of(pin) == CONTENT


def test_the_public_index_is_used_only_if_nothing_replaces_it(monkeypatch):
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("UV_NO_CONFIG", "1")
    assert [index.url for index in python_registries()] == [PYPI_SIMPLE_ENDPOINT]
    monkeypatch.setenv("UV_DEFAULT_INDEX", "school=http://mirror.test/simple")
    assert [index.url for index in python_registries()] == ["http://mirror.test/simple"]


def test_the_next_index_is_asked_when_one_lacks_the_file(registry, monkeypatch):
    monkeypatch.setenv("UV_INDEX", f"{registry.url}/empty")
    assert content_of(WHEEL) == CONTENT
    assert registry.requests[0][0] == "/empty/some-package/"


@pytest.mark.parametrize("file", ["pip.ini", "uv.toml"])
def test_a_mistake_in_the_settings_names_the_file_and_quotes_nothing(monkeypatch, file):
    monkeypatch.setenv("PIP_CONFIG_FILE", "pip.ini")
    Path(file).write_text("index-url = http://me:hunter2@mirror.test", "utf-8")
    with pytest.raises(FileError, match=file) as caught:
        python_registries()
    assert "hunter2" not in str(caught.value)


def test_a_password_goes_only_to_its_registry_and_is_never_shown(registry, monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", f"http://me:hunter%402@{registry.host}/t0ken/simple")
    registry.failures = [401]
    message = failure_of(WHEEL)
    assert f"{registry.host} (PIP_INDEX_URL): it refused access" in message
    assert "hunter" not in message and "t0ken" not in message
    with Registry() as elsewhere:
        registry.files_at = f"{elsewhere.url}/files"
        assert content_of(WHEEL) == CONTENT
    assert registry.logins() == {f"Basic {b64encode(b'me:hunter@2').decode()}"}
    assert elsewhere.logins() == {None}


def test_the_login_of_npm_is_used(registry, monkeypatch):
    monkeypatch.setenv("MY_TOKEN", "abc")
    lines = ["//other.test/:_authToken=no", f"//{registry.host}/:_authToken=${{MY_TOKEN}}"]
    Path(".npmrc").write_text("\n".join(lines), "utf-8")
    assert content_of(TARBALL) == CONTENT
    assert registry.logins() == {"Bearer abc"}


@pytest.mark.parametrize("setting", ["http_proxy", "NPM_CONFIG_PROXY"])
def test_a_proxy_is_used(unnamed, monkeypatch, setting):
    monkeypatch.setenv("NPM_CONFIG_REGISTRY", "http://mirror.test")
    monkeypatch.setenv(setting, unnamed.url)
    assert content_of(TARBALL) == CONTENT
    assert unnamed.requests[0][0].startswith("http://mirror.test/")


def test_a_certificate_must_be_trusted(monkeypatch):
    if not which("openssl"):
        pytest.skip("openssl is not installed")
    command = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out school.pem"
    names = "-subj /CN=school -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(f"{command} {names}".split(), check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("school.pem", "key.pem")
    server = Registry()
    server.socket = context.wrap_socket(server.socket, server_side=True)
    monkeypatch.setenv("NPM_CONFIG_REGISTRY", f"https://{server.host}")
    with server:
        assert "certificate is not trusted" in failure_of(TARBALL)
        monkeypatch.setenv("NPM_CONFIG_CAFILE", "school.pem")
        assert content_of(TARBALL) == CONTENT


def test_a_download_survives_a_busy_server_and_dropped_connections(registry):
    registry.failures, registry.drops_after = [503, 429], 10_000
    assert content_of(WHEEL) == CONTENT


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        ({"content": b"something else"}, "does not have the right hash"),
        ({"drops_after": 10_000, "resumes": False}, "the connection kept failing"),
        ({"failures": [404]}, "does not have this file"),
        ({"failures": [502] * 9}, "HTTP 502"),
        ({"sign_in_page": True}, "asking you to sign in"),
    ],
)
def test_a_failure_gives_its_cause_and_keeps_nothing(registry, trouble, cause):
    vars(registry).update(trouble)
    message = failure_of(WHEEL)
    assert cause in message and WHEEL.file in message and "UV_DEFAULT_INDEX" in message


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("http://me:hunter2@CLOSED", "cannot be reached"),
        ("me:hunter2@CLOSED", "must begin with http"),
        ("http://me:hunter2/x@CLOSED", "is not valid"),
        ("http://me:hunter2@[CLOSED", "is not valid"),
    ],
)
def test_a_wrong_address_is_explained(monkeypatch, address, cause):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{closed.getsockname()[1]}"
        monkeypatch.setenv("NPM_CONFIG_REGISTRY", address.replace("CLOSED", host))
        message = failure_of(TARBALL)
    assert cause in message and "hunter2" not in message
