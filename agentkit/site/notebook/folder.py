"""Keep Python's folder, which is only in memory, the same as the files that the browser stores."""

import asyncio
import sys
from base64 import b64decode, b64encode
from pathlib import Path
from typing import Any, NamedTuple

from agentkit.host.language import gettext


class Version(NamedTuple):
    """A file's time and size. If either is different, the file has been changed."""

    modified: int
    size: int


class Folder:
    def __init__(self, root: Path, storage: Any) -> None:
        """Start with a folder that holds only the course's files, and a Storage from storage.js."""
        self._root = root
        self._storage = storage
        self._versions = self._look()  # each file as it was when both sides last agreed
        self._stamps: dict[str, str] = {}  # and when the browser's copy of it had been changed
        self._originals = {name: (root / name).read_bytes() for name in self._versions}
        self._lock = asyncio.Lock()
        self._last_error = ""

    def store_soon(self) -> None:
        if not self._lock.locked() and self._look() != self._versions:
            self._task = asyncio.ensure_future(self.synchronise())

    async def synchronise(self) -> None:
        async with self._lock:
            try:
                await self._store_changes()
                await self._load_changes()
                self._last_error = ""
            except Exception as error:  # as when the disk is full; the cell must run all the same
                if str(error) != self._last_error:
                    _warn(gettext("This browser could not keep your files: {cause}", cause=error))
                self._last_error = str(error)

    def _look(self) -> dict[str, Version]:
        versions = {}
        for path in self._root.rglob("*"):
            if path.is_file() and "__pycache__" not in path.parts:
                status = path.stat()
                name = path.relative_to(self._root).as_posix()
                versions[name] = Version(status.st_mtime_ns, status.st_size)
        return versions

    async def _store_changes(self) -> None:
        versions = self._look()
        for name in self._versions.keys() - versions.keys():
            await self._storage.remove(name, self._stamps.pop(name, ""))
            del self._versions[name]
        # The smallest go first, so that a file which does not fit cannot keep the others out.
        for name, version in sorted(versions.items(), key=lambda item: item[1].size):
            if version != self._versions.get(name):
                await self._store(name, version.size)
                self._versions[name] = version

    async def _store(self, name: str, size: int) -> None:
        path = self._root / name
        content = b64encode(path.read_bytes()).decode()
        if stamp := await self._storage.write(name, content, size, self._stamps.get(name, "")):
            self._stamps[name] = stamp
            return
        number, copy = 1, name
        while not stamp:
            number += 1
            copy = Path(name).with_stem(f"{path.stem} ({number})").as_posix()
            stamp = await self._storage.write(copy, content, size, "")
        both_kept = gettext(
            "{name} was also changed in another tab. This notebook's version is kept as {copy}.",
            name=name,
            copy=copy,
        )
        _warn(both_kept)

    async def _load_changes(self) -> None:
        stamps = (await self._storage.list()).to_py()
        for name in self._stamps.keys() - stamps.keys():
            if not name.endswith(".ipynb"):  # the list never has notebooks
                del self._stamps[name]
                self._replace(name, self._originals.get(name))
        for name, stamp in stamps.items():
            if not stamp:
                (self._root / name).mkdir(parents=True, exist_ok=True)
            elif stamp != self._stamps.get(name):
                file = await self._storage.read(name)
                is_text = file.format == "text"
                self._replace(name, file.content.encode() if is_text else b64decode(file.content))
                self._stamps[name] = stamp

    def _replace(self, name: str, content: bytes | None) -> None:
        """Change or delete a file in Python's folder, in a way that is not stored again."""
        path = self._root / name
        if content is None:
            path.unlink(missing_ok=True)
            self._versions.pop(name, None)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        self._versions[name] = Version(path.stat().st_mtime_ns, len(content))


def _warn(text: str) -> None:
    print(text, file=sys.stderr)
