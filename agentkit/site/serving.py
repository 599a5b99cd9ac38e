"""Serve a built site, to one person or to a whole class."""

import gzip
import re
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import anyio
from fastapi import FastAPI
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, PlainTextResponse, Response, StreamingResponse
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Scope

from agentkit.host.listening import prepare_to_serve
from agentkit.site.paths import JUPYTER

# Python asks Windows' registry for a file's type, and other programs often put wrong ones there.
# A browser refuses a script, a style sheet or WebAssembly that comes with the wrong type.
COMPRESSIBLE_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".ipynb": "application/json",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".md": "text/plain; charset=utf-8",
    ".mjs": "text/javascript; charset=utf-8",
    ".py": "text/plain; charset=utf-8",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
}
CHUNK_BYTES = 65_536
# These paths hold a hash of their content, so an update gives the file a new name.
_NEVER_CHANGES = re.compile(
    rf"{JUPYTER}/([a-z]+-[0-9a-f]{{12}}[/.].*|(build|extensions)/.*\.[0-9a-f]{{7,}}\.js)"
)


def static_files(folder: Path) -> ASGIApp:
    """Return an app that serves the folder, and that may be mounted under any path."""
    return _SiteFiles(folder)


def site_app(folder: Path) -> FastAPI:
    """Return an app that serves the folder and nothing else."""

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        prepare_to_serve()
        yield

    app = FastAPI(openapi_url=None, lifespan=lifespan)
    app.mount("/", static_files(folder))
    return app


class _SiteFiles(StaticFiles):
    def __init__(self, folder: Path) -> None:
        super().__init__(directory=folder, html=True, check_dir=False)
        self.config_checked = True  # The folder may be built after the server has started.
        self._compressed: dict[Path, tuple[str, bytes]] = {}  # each file's ETag and its gzip
        self._locks: defaultdict[Path, anyio.Lock] = defaultdict(anyio.Lock)

    async def get_response(self, path: str, scope: Scope) -> Response:
        try:
            if any(part.startswith(".") for part in Path(path).parts):  # such as .git
                raise HTTPException(404)
            response = await super().get_response(path, scope)
        except HTTPException as error:
            return PlainTextResponse(error.detail, error.status_code, error.headers)
        if _NEVER_CHANGES.fullmatch(Path(path).as_posix()):
            response.headers["Cache-Control"] = "max-age=31536000, immutable"
        else:  # A browser keeps the file, but asks whether it has changed, so an update is seen.
            response.headers["Cache-Control"] = "no-cache"
        response.headers["Vary"] = "Accept-Encoding"
        if isinstance(response, FileResponse) and Path(response.path).suffix in COMPRESSIBLE_TYPES:
            response.headers["Content-Type"] = COMPRESSIBLE_TYPES[Path(response.path).suffix]
            if _wants_gzip(scope):
                return await self._gzipped(response)
        return response

    async def _gzipped(self, plain: FileResponse) -> Response:
        """Compress each version of a file once, however many students ask for it together."""
        file, etag = Path(plain.path), plain.headers["ETag"]
        async with self._locks[file]:
            if file not in self._compressed or self._compressed[file][0] != etag:
                self._compressed[file] = etag, await anyio.to_thread.run_sync(_compress, file)
            content = self._compressed[file][1]
        headers = {
            **plain.headers,
            "content-encoding": "gzip",
            "content-length": str(len(content)),
            "etag": f"W/{etag}",  # the same version, but not the same bytes
        }
        del headers["accept-ranges"]
        return StreamingResponse(_chunks_of(content), plain.status_code, headers)


def _wants_gzip(scope: Scope) -> bool:
    headers = Headers(scope=scope)
    is_whole_file = scope["method"] == "GET" and "range" not in headers
    return is_whole_file and "gzip" in headers.get("accept-encoding", "")


def _compress(file: Path) -> bytes:
    return gzip.compress(file.read_bytes(), compresslevel=6)


async def _chunks_of(content: bytes) -> AsyncIterator[bytes]:
    """Yield small pieces, so that no slow connection holds its own copy of a large file."""
    for start in range(0, len(content), CHUNK_BYTES):
        yield content[start : start + CHUNK_BYTES]
