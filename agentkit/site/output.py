"""Put a built site in its folder, without harm to the old site or to anybody's own files.

The site is built in a hidden folder inside its own, and is then moved into place by renaming. The
folder itself is never replaced, since it may be the working folder, a mount or a git checkout.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from agentkit.core import Phrase
from agentkit.handout.built_site import MANIFEST, WORKSPACE
from agentkit.host.atomic import retry_while_locked, write_atomically
from agentkit.host.textfiles import FileError

# A new folder may already have these, from a host or from the system.
HARMLESS = {".git", ".gitignore", ".nojekyll", "CNAME", ".DS_Store", "Thumbs.db", "desktop.ini"}
MAX_NAMES_SHOWN = 5


def built_files(site: Path) -> list[Path]:
    return [site / name for name in _read_manifest(site.resolve())]


def other_files(site: Path) -> list[str]:
    """Return what the folder holds beside the site, without looking inside others' folders."""
    built = {site / MANIFEST, *built_files(site)}
    folders = {site / folder for file in built for folder in file.relative_to(site).parents}
    others = {path for folder in folders for path in folder.iterdir()} - built - folders
    return sorted(path.relative_to(site).as_posix() for path in others)


def check_destination(folder: Path) -> None:
    """Raise an error unless the folder is new, is empty, or holds a site that agentkit built."""
    if os.path.lexists(folder) and not folder.is_dir():
        raise FileError(
            Phrase("{path} is not a folder. Name a new folder for the site.", path=folder)
        )
    if folder.is_dir() and not (folder / MANIFEST).is_file():
        others = {path.name for path in folder.iterdir()} - HARMLESS - {WORKSPACE}
        if others:
            raise FileError(
                Phrase(
                    "{path} already holds other files, such as {name}. Name a new folder for the "
                    "site. To publish a folder of lessons, name it with --course.",
                    path=folder,
                    name=min(others, key=lambda name: (name.startswith("."), name)),
                )
            )


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Give an empty folder to build in, and move its files into `folder` if no error is raised."""
    with _workspace_in(folder) as workspace:
        draft = workspace / "new"
        draft.mkdir()
        yield draft
        _install(draft, workspace.parent, workspace / "old")


@contextmanager
def _workspace_in(folder: Path) -> Iterator[Path]:
    check_destination(folder)
    is_new = not folder.exists()
    workspace = folder.resolve() / WORKSPACE
    workspace.mkdir(parents=True, exist_ok=True)
    lock = FileLock(workspace / "lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise FileError(Phrase("Another build is writing to {path}.", path=folder)) from None
    try:
        _empty(workspace)  # a build that was killed leaves its files
        yield workspace
    finally:
        _empty(workspace)
        lock.release()
        with suppress(OSError):
            (workspace / "lock").unlink(missing_ok=True)
            workspace.rmdir()
            if is_new:
                folder.rmdir()  # this succeeds only if nothing was built


def _empty(workspace: Path) -> None:
    for name in ("new", "old"):
        shutil.rmtree(workspace / name, ignore_errors=True)


def _install(draft: Path, site: Path, old_files: Path) -> None:
    """Move in the files that differ, and take out those that are no longer published."""
    new = {path.relative_to(draft).as_posix(): _hash(path) for path in _files_in(draft)}
    ours = _read_manifest(site)
    present = {name: _hash(site / name) for name in _files_in_the_way(site, new | ours)}
    differing = [name for name in present if present[name] != new.get(name)]
    _refuse_to_lose(site, [name for name in differing if present[name] not in ours.get(name, [])])
    arriving = [name for name in new if present.get(name) != new[name]]

    # Until the end, both versions count as ours, so that a killed build can be repeated.
    both = {name: [*ours.get(name, []), new.get(name, "")] for name in new | ours}
    with ExitStack() as undo:
        undo.callback(_restore_manifest, site, ours)
        _write_manifest(site, both)
        for name in differing:
            _move(site / name, old_files / name, undo)
        _remove_empty_folders(site, differing)
        for name in arriving:
            _move(draft / name, site / name, undo)
        _write_manifest(site, {name: [digest] for name, digest in new.items()})
        undo.pop_all()


def _files_in_the_way(site: Path, names: Iterable[str]) -> list[str]:
    """Return the files at these names, inside them, or where one of them needs a folder."""
    found: set[Path] = set()
    for name in names:
        places = [site / name, *(site / folder for folder in Path(name).parents)]
        found.update(path for path in places if os.path.lexists(path) and not path.is_dir())
        if (site / name).is_dir():
            found.update(_files_in(site / name))
    return sorted(path.relative_to(site).as_posix() for path in found)


def _move(source: Path, target: Path, undo: ExitStack) -> None:
    """Rename a file, and note how to take that back."""

    def move_back() -> None:
        if target.is_file() and not source.is_file():
            with suppress(OSError):  # a new folder, now empty, may have taken the file's name
                source.rmdir()
            source.parent.mkdir(parents=True, exist_ok=True)
            retry_while_locked(lambda: target.replace(source))

    target.parent.mkdir(parents=True, exist_ok=True)
    undo.callback(move_back)
    retry_while_locked(lambda: source.replace(target))


def _refuse_to_lose(site: Path, names: list[str]) -> None:
    if names:
        raise FileError(
            Phrase(
                "The site was not updated, because files that somebody added or edited in {path} "
                "would be lost: {files}. Move or delete them, or name a new folder.",
                path=site,
                files=", ".join(names[:MAX_NAMES_SHOWN])
                + (", ..." if names[MAX_NAMES_SHOWN:] else ""),
            )
        )


def _remove_empty_folders(site: Path, removed: list[str]) -> None:
    for folder in sorted({parent for name in removed for parent in Path(name).parents})[::-1]:
        if folder.parts:
            with suppress(OSError):
                (site / folder).rmdir()


def _files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def _hash(path: Path) -> str:
    """Return a digest that ignores line ends, which git changes on Windows."""
    if not path.is_file():
        return "not a file"
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:16]


def _read_manifest(site: Path) -> dict[str, list[str]]:
    if not (site / MANIFEST).is_file():
        return {}
    with suppress(ValueError, AttributeError, TypeError):
        manifest = json.loads((site / MANIFEST).read_bytes())
        if all((site / name).parent.resolve().is_relative_to(site) for name in manifest):
            return {name: list(hashes) for name, hashes in manifest.items()}
    raise FileError(
        Phrase("{path} is damaged. Name a new folder for the site.", path=site / MANIFEST)
    )


def _write_manifest(site: Path, hashes: dict[str, list[str]]) -> None:
    write_atomically(site / MANIFEST, json.dumps(hashes, sort_keys=True))


def _restore_manifest(site: Path, hashes: dict[str, list[str]]) -> None:
    if hashes:
        _write_manifest(site, hashes)
