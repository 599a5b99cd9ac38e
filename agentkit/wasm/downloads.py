"""Fetch pinned packages from the user's registries, check their hashes, and keep them."""

import hashlib
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Literal, NamedTuple, Never

from filelock import FileLock
from packaging.utils import canonicalize_version
from tqdm import tqdm

from agentkit.core import Phrase
from agentkit.core.phrase import join_phrases
from agentkit.host.atomic import draft_of, retry_while_locked
from agentkit.host.language import gettext
from agentkit.settings import Settings
from agentkit.wasm.registries import Registry, npm_registry, python_registries
from agentkit.wasm.registry_client import RegistryClient, RegistryError

MIRROR_SETTINGS = {"pypi": "UV_DEFAULT_INDEX", "npm": "NPM_CONFIG_REGISTRY"}


class Pin(NamedTuple):
    """One exact file of a package."""

    registry: Literal["pypi", "npm"]
    name: str
    version: str
    file: str  # the name of the wheel, the source archive or the tarball
    sha256: str


class DownloadError(Exception):
    """A package could not be fetched. The message gives the cause and what to do."""


def cache_folder() -> Path:
    settings = Settings()
    folder = settings.get("AGENTKIT_DOWNLOADS")
    return Path(folder).expanduser().resolve() if folder else settings.home / "downloads"


def fetch(pins: Sequence[Pin]) -> dict[str, Path]:
    """Return each package's file by the package's name. Only what the cache lacks is downloaded."""
    cache = cache_folder()
    paths = {pin: _path_of(pin) for pin in pins}
    missing = [pin for pin in pins if not _is_whole(paths[pin], pin)]
    if missing:
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / "lock"), _progress_bar(len(missing)) as bar, _Downloader() as source:

            def show_size(size: int) -> None:
                bar.set_postfix_str(f"{pin.name} {size / 1e6:.1f} MB", refresh=False)
                bar.update(0)

            for pin in missing:
                if not _is_whole(paths[pin], pin):  # another build may have fetched it meanwhile
                    content = source.download(pin, show_size)
                    with draft_of(paths[pin]) as draft:
                        draft.write_bytes(content)
                bar.update()
    return {pin.name: path for pin, path in paths.items()}


def is_fetched(pins: Sequence[Pin]) -> bool:
    return all(_path_of(pin).is_file() for pin in pins)


def _path_of(pin: Pin) -> Path:
    return cache_folder() / pin.sha256[:16] / pin.file


def published_files(registry: Literal["pypi", "npm"], name: str, version: str) -> list[Pin]:
    """Return a pin for each file of one version of a package, for whoever renews the pins."""
    causes = []
    with _Downloader() as source:
        for client in source.clients_for(registry, name):
            try:
                return _published_on(client, Pin(registry, name, version, "", ""))
            except RegistryError as error:
                causes.append(_describe(client, error))
    raise _failure(f"{name} {version}", registry, causes)


def _published_on(client: RegistryClient, release: Pin) -> list[Pin]:
    if release.registry == "npm":
        file = f"{release.name.rpartition('/')[2]}-{release.version}.tgz"
        files = [(file, client.npm_file(release.name, file), "")]  # npm publishes no SHA-256
    else:
        files = [
            (file.filename, file.url, file.digests.get("sha256", ""))
            for file in client.python_files(release.name)
            if canonicalize_version(file.version or "") == canonicalize_version(release.version)
        ]
    if not files:
        raise RegistryError(Phrase("it does not have this file"))
    return [
        release._replace(file=file, sha256=sha256 or _hash(client.download(url, lambda _: None)))
        for file, url, sha256 in files
    ]


class _Downloader(ExitStack):
    """The open connections to the registries. They are closed at the end of a `with` block."""

    def __init__(self) -> None:
        super().__init__()
        self._clients: dict[Registry, RegistryClient] = {}
        self._last_that_worked: RegistryClient | None = None

    def clients_for(self, kind: str, package: str) -> list[RegistryClient]:
        registries = python_registries() if kind == "pypi" else [npm_registry(package)]
        for registry in registries:
            if registry not in self._clients:
                self._clients[registry] = self.enter_context(closing(RegistryClient(registry)))
        clients = [self._clients[registry] for registry in registries]
        # In this order, a registry that is down does not delay every file.
        return sorted(clients, key=lambda client: client is not self._last_that_worked)

    def download(self, pin: Pin, progress: Callable[[int], object]) -> bytes:
        causes = []
        for client in self.clients_for(pin.registry, pin.name):
            try:
                content = client.download(_address_of(pin, client), progress)
                if _hash(content) != pin.sha256:
                    raise RegistryError(
                        Phrase("the file that it sent does not have the right hash")
                    )
            except RegistryError as error:
                causes.append(_describe(client, error))
            else:
                self._last_that_worked = client
                return content
        raise _failure(pin.file, pin.registry, causes)


def _address_of(pin: Pin, client: RegistryClient) -> str:
    if pin.registry == "npm":
        return client.npm_file(pin.name, pin.file)
    files = client.python_files(pin.name)
    for file in files:
        if file.filename == pin.file:
            return file.url
    if any(file.version for file in files):
        raise RegistryError(Phrase("it does not have this file"))
    raise RegistryError(Phrase("it lists no files, so your network may be asking you to sign in"))


def _describe(client: RegistryClient, error: RegistryError) -> Phrase:
    return Phrase("{registry}: {cause}.", registry=client.name, cause=error)


def _failure(wanted: str, kind: str, causes: list[Phrase]) -> DownloadError:
    what = Phrase("{file} could not be downloaded.", file=wanted)
    advice = Phrase(
        "Try again, or set {setting} to the address of another mirror. "
        "The files that have arrived are kept.",
        setting=MIRROR_SETTINGS[kind],
    )
    return DownloadError(join_phrases([what, *causes, advice], "\n"))


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _is_whole(path: Path, pin: Pin) -> bool:
    return path.is_file() and _hash(retry_while_locked(path.read_bytes)) == pin.sha256


def _progress_bar(files: int) -> "tqdm[Never]":
    return tqdm(
        total=files,
        desc=gettext("Downloading Python in WebAssembly"),
        bar_format="{desc}: {n}/{total} |{bar}| {elapsed}{postfix}",
        miniters=0,
        mininterval=0.1 if sys.stderr.isatty() else 5,  # so that a log stays short
    )
