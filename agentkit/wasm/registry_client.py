"""Talk to one package registry, in a way that survives bad wifi and never shows a password."""

import json
import ssl
import time
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar
from urllib.parse import urlsplit

import httpx2
from packaging.utils import canonicalize_name
from pypi_simple import ACCEPT_JSON_PREFERRED, DistributionPackage, ProjectPage

from agentkit.core import Phrase
from agentkit.host.network import is_this_computer
from agentkit.wasm.registries import Registry

T = TypeVar("T")

TIMEOUT_SECONDS = 30
MAX_TRIES_WITHOUT_PROGRESS = 4
PAUSE_SECONDS = 1.0


class RegistryError(Exception):
    """A registry did not supply what was asked for. The message gives the cause."""


class RegistryClient:
    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._http: httpx2.Client | None = None

    def close(self) -> None:
        if self._http:
            self._http.close()

    @property
    def name(self) -> str:
        """The registry's host and the setting that names it. Its path may hold a token."""
        host = self._registry.url.partition("://")[2].rpartition("@")[2].partition("/")[0]
        source = self._registry.source
        return f"{host} ({source})" if host and source else host or source

    def python_files(self, package: str) -> list[DistributionPackage]:
        """Return the files on a package's page of a simple index, which may be JSON or HTML."""
        with self._explaining_failures():
            url = self._url_of(f"{canonicalize_name(package)}/")
            headers = self._authorization_for(url) | {"Accept": ACCEPT_JSON_PREFERRED}
            page = _with_retries(lambda: self._client.get(url, headers=headers).raise_for_status())
            if "json" in page.headers.get("content-type", ""):
                return ProjectPage.from_json_data(json.loads(page.content), str(page.url)).packages
            return ProjectPage.from_html(package, page.content, str(page.url)).packages

    def npm_file(self, package: str, file: str) -> str:
        """Return the address of a tarball, which has the same form on every npm registry."""
        with self._explaining_failures():
            return str(self._url_of(f"{package}/-/{file}"))

    def download(self, url: str, progress: Callable[[int], object]) -> bytes:
        """Return a file's content. After a dropped connection, only the rest is asked for."""
        content = bytearray()

        def download_the_rest() -> None:
            headers = self._authorization_for(httpx2.URL(url)) | {"Accept-Encoding": "identity"}
            if content:
                headers["Range"] = f"bytes={len(content)}-"
            with self._client.stream("GET", url, headers=headers) as response:
                if response.raise_for_status().status_code != 206:  # the whole file comes again
                    content.clear()
                # Some servers call a .tar.gz file "gzip-encoded", but it must not be unpacked.
                for piece in response.iter_raw():
                    content.extend(piece)
                    progress(len(content))

        with self._explaining_failures():
            _with_retries(download_the_rest, lambda: len(content))
        return bytes(content)

    @property
    def _client(self) -> httpx2.Client:
        if self._http is None:
            certificates = httpx2.create_ssl_context()
            if self._registry.certificates:
                _also_trust(certificates, self._registry.certificates)
            needs_proxy = not is_this_computer(self._registry.url)
            proxy = self._registry.proxy if needs_proxy else ""
            self._http = httpx2.Client(
                verify=certificates,
                trust_env=needs_proxy,
                proxy=(proxy if "://" in proxy else f"http://{proxy}") if proxy else None,
                timeout=TIMEOUT_SECONDS,
                follow_redirects=True,
            )
        return self._http

    def _url_of(self, path: str) -> httpx2.URL:
        if not self._registry.url.lower().startswith(("http://", "https://")):
            raise RegistryError(Phrase("its address must begin with http:// or https://"))
        try:
            urlsplit(self._registry.url)
        except ValueError:  # httpx2 finds some mistakes only when it connects
            raise httpx2.InvalidURL("") from None
        return httpx2.URL(f"{self._registry.url.rstrip('/')}/{path}").copy_with(userinfo=b"")

    def _authorization_for(self, url: httpx2.URL) -> dict[str, str]:
        """Return the login's header, unless a link has led away from the registry."""
        home = httpx2.URL(self._registry.url)
        if (url.scheme, url.host, url.port) != (home.scheme, home.host, home.port):
            return {}
        if home.userinfo:
            login = b64encode(f"{home.username}:{home.password}".encode()).decode()
            return {"Authorization": f"Basic {login}"}
        authorization = self._registry.authorization
        return {"Authorization": authorization} if authorization else {}

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        """Give the cause in our own words, because a library's message may quote a password."""
        try:
            yield
        except httpx2.HTTPStatusError as error:
            raise RegistryError(_describe_status(error.response.status_code)) from None
        except httpx2.HTTPError as error:
            raise RegistryError(_describe_network_error(error)) from None
        except httpx2.InvalidURL:
            raise RegistryError(Phrase("its address, or its proxy's, is not valid")) from None
        except ValueError:
            raise RegistryError(Phrase("its answer is not that of a package registry")) from None


def _also_trust(context: ssl.SSLContext, file: str) -> None:
    try:
        context.load_verify_locations(file)
    except OSError:
        raise RegistryError(
            Phrase("the certificates in {file} cannot be read", file=file)
        ) from None


def _with_retries(request: Callable[[], T], received: Callable[[], int] = lambda: 0) -> T:
    """Make a request, and keep retrying for as long as the tries bring more of the file."""
    furthest = tries_without_progress = 0
    while True:
        try:
            return request()
        except (httpx2.TransportError, httpx2.HTTPStatusError) as error:
            tries_without_progress = 0 if received() > furthest else tries_without_progress + 1
            furthest = max(furthest, received())
            if tries_without_progress == MAX_TRIES_WITHOUT_PROGRESS or not _may_pass(error):
                raise
            time.sleep(PAUSE_SECONDS * tries_without_progress)


def _may_pass(error: Exception) -> bool:
    if isinstance(error, httpx2.HTTPStatusError):
        return error.response.status_code in (408, 429) or error.response.is_server_error
    return not _is_about_a_certificate(error)


def _is_about_a_certificate(error: BaseException | None) -> bool:
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


def _describe_status(status: int) -> Phrase:
    if status in (401, 403):
        return Phrase("it refused access (HTTP {status}), so check your login", status=status)
    if status == 404:
        return Phrase("it does not have this file")
    return Phrase("it answered with HTTP {status}", status=status)


def _describe_network_error(error: httpx2.HTTPError) -> Phrase:
    if _is_about_a_certificate(error):
        return Phrase("its certificate is not trusted, so set SSL_CERT_FILE to your network's own")
    if isinstance(error, httpx2.ProxyError):
        return Phrase("the proxy refused the connection")
    if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout):
        return Phrase("it cannot be reached, so check your network and your proxy")
    return Phrase("the connection kept failing ({kind})", kind=type(error).__name__)
