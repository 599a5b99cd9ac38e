"""Download from Hugging Face or a mirror, in a way that survives bad wifi.

`hf_hub_download` throws a partial file away, so this module keeps its own and resumes it.
"""

import hashlib
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import httpx2
from huggingface_hub import (
    HfApi,
    get_hf_file_metadata,
    get_token,
    hf_hub_url,
    try_to_load_from_cache,
)
from huggingface_hub.errors import HfHubHTTPError

from agentkit.core import ModelError, Phrase, message_of
from agentkit.host.network import bypass_proxy, client_for, is_this_computer
from agentkit.models.local.disk import move_weights, require_space
from agentkit.models.local.progress import Progress
from agentkit.settings import Settings

T = TypeVar("T")

DEFAULT_ENDPOINT = "https://huggingface.co"
TIMEOUT_SECONDS = 30
MAX_TRIES_WITHOUT_PROGRESS = 5
PAUSE_SECONDS = 1.0


class NotServed(ModelError):
    """The hub refused the request, so trying again will not help."""


class Repository:
    """One model's files on the hub, or on the mirror that HF_ENDPOINT names."""

    def __init__(self, name: str) -> None:
        settings = Settings()
        self.name = name
        self._endpoint = settings.get("HF_ENDPOINT", DEFAULT_ENDPOINT).rstrip("/")
        if not self._endpoint.startswith(("http://", "https://")):
            raise ModelError(Phrase("HF_ENDPOINT must begin with http:// or https://."))
        # With None, the library would send the saved login to any mirror.
        self._token: str | bool = False
        self._token_if_needed = ""
        if self._endpoint == DEFAULT_ENDPOINT:
            self._token = settings.get("HF_TOKEN") or get_token() or False
        elif is_this_computer(self._endpoint) or self._endpoint.startswith("https://"):
            self._token_if_needed = settings.key_for("HF_TOKEN", "HF_ENDPOINT")

    def file_names(self) -> list[str]:
        with self._explaining_failures(self.name):
            hub = HfApi(self._endpoint, token=False)
            info = self._ask(
                lambda: hub.model_info(self.name, timeout=TIMEOUT_SECONDS, token=self._token)
            )
        return [file.rfilename for file in info.siblings or []]

    def _ask(self, request: Callable[[], T]) -> T:
        """Make a request. A mirror gets the token only after refusing a request without it."""
        with bypass_proxy(self._endpoint):
            try:
                return request()
            except HfHubHTTPError as error:
                is_refused = error.response.status_code in (401, 403, 404)
                if self._token or not (is_refused and self._token_if_needed):
                    raise
                self._token = self._token_if_needed
                return request()

    def cached_folder(self, file_names: list[str]) -> Path | None:
        """Return the folder in Hugging Face's cache that has all these files, if there is one."""
        paths = [try_to_load_from_cache(self.name, name) for name in file_names]
        found = [Path(path) for path in paths if isinstance(path, str)]
        return found[0].parent if len(found) == len(file_names) else None

    def download(self, file_name: str, target: Path, progress: Progress) -> None:
        """Download one file. `target` appears only when the file is complete and checked."""
        url = hf_hub_url(self.name, file_name, endpoint=self._endpoint)
        with self._explaining_failures(f"{self.name}/{file_name}"):
            remote = self._ask(
                lambda: get_hf_file_metadata(
                    url, self._token, TIMEOUT_SECONDS, endpoint=self._endpoint
                )
            )
            if not (remote.commit_hash and remote.etag and remote.size):
                raise ValueError  # it is reported like any other answer that is not a hub's
            # The version is in the name, so that two versions of a file are never joined.
            version = hashlib.sha256(remote.etag.encode()).hexdigest()[:8]
            partial = target.with_name(f"{target.name}.{version}.part")
            stage = Phrase("Downloading {file}", file=target.name)
            self._resume(url, partial, remote.size, stage, progress)
        if partial.stat().st_size != remote.size or not _matches_checksum(partial, remote.etag):
            partial.unlink()
            raise ModelError(
                Phrase(
                    "{file} arrived damaged; try again, or set HF_ENDPOINT to another mirror.",
                    file=target.name,
                )
            )
        move_weights(partial, target)

    def _resume(self, url: str, partial: Path, size: int, stage: str, progress: Progress) -> None:
        """Download the rest of a partial file, and keep retrying while the tries make progress."""
        with partial.open("ab") as file:
            require_space(partial.parent, size - file.tell())
            progress(stage, file.tell(), size)
            furthest = file.tell()
            tries_without_progress = 0
            while file.tell() < size:
                try:
                    for _ in self._pieces(url, file):
                        progress(stage, min(file.tell(), size), size)
                    if file.tell() < size:
                        raise httpx2.ReadError(Phrase("the connection ended early"))
                except httpx2.TransportError:
                    if file.tell() > furthest:
                        furthest = file.tell()
                        tries_without_progress = 0
                    else:
                        tries_without_progress += 1
                    if tries_without_progress == MAX_TRIES_WITHOUT_PROGRESS:
                        raise
                    time.sleep(PAUSE_SECONDS * tries_without_progress)

    def _pieces(self, url: str, file: BinaryIO) -> Iterator[int]:
        """Write the rest of the file, each piece as it arrives, so that a drop loses nothing."""
        headers = {"Range": f"bytes={file.tell()}-", "Accept-Encoding": "identity"}
        if self._token:
            headers["Authorization"] = f"Bearer {self._token}"
        options: Any = {"headers": headers, "timeout": TIMEOUT_SECONDS, "follow_redirects": True}
        with client_for(url) as client, client.stream("GET", url, **options) as response:
            if response.raise_for_status().status_code == 200:  # the whole file comes again
                file.truncate(0)
                file.seek(0)
            yield from map(file.write, response.iter_bytes())

    @contextmanager
    def _explaining_failures(self, wanted: str) -> Iterator[None]:
        try:
            yield
        except (HfHubHTTPError, httpx2.HTTPStatusError) as error:
            status = error.response.status_code
            if status in (401, 403, 404):
                raise NotServed(
                    Phrase(
                        "The model hub does not serve {name} (HTTP {status}); check "
                        "AGENTKIT_LOCAL_MODEL and HF_ENDPOINT, or set HF_TOKEN for a gated model. "
                        "A mirror gets the token only over https, "
                        "and only if both are set together.",
                        name=wanted,
                        status=status,
                    )
                ) from error
            raise _interrupted(wanted, f"HTTP {status}") from error
        except (httpx2.HTTPError, httpx2.InvalidURL, ConnectionError) as error:
            raise _interrupted(wanted, message_of(error) or type(error).__name__) from error
        except (ValueError, TypeError) as error:
            raise ModelError(
                Phrase(
                    "The answer about {name} did not come from a model hub; sign in to the "
                    "network if it asks you to, or check HF_ENDPOINT.",
                    name=wanted,
                )
            ) from error


def _interrupted(wanted: str, cause: str) -> ModelError:
    return ModelError(
        Phrase(
            "Could not download {name} ({cause}); try again to continue where it stopped, "
            "or set HF_ENDPOINT to a mirror.",
            name=wanted,
            cause=cause,
        )
    )


def _matches_checksum(path: Path, etag: str) -> bool:
    if not re.fullmatch(r"[0-9a-f]{64}", etag):
        return True  # only a large file's ETag is its SHA-256
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == etag
