"""Rewrite a zip of Python files, so that a browser need not compile them at every visit."""

import importlib.util
import marshal
import sysconfig
import warnings
from fnmatch import fnmatch
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

# No browser can use these, or no lesson does. Babel is used only to read our catalogue.
LEFT_OUT = ["*-linux-gnu.so", "*.pyi", "*.data/*", "*/tests/*", "*/RECORD", "babel/locale-data/*"]
KEPT = [f"babel/locale-data/{name}" for name in ("root.dat", "en.dat", "zh*.dat", "LICENSE*")]
# Students read agentkit's source. anyio reads its own, or else imports what a browser lacks.
WITH_SOURCE = ("agentkit/", "anyio/__init__.py", "anyio/abc/__init__.py")
# This header tells Python to use the bytecode without comparing it with a source file (PEP 552).
HEADER = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)


def compile_archive(source: str, target: str, is_standard_library: bool) -> None:
    warnings.simplefilter("ignore", SyntaxWarning)
    folder = sysconfig.get_path("stdlib" if is_standard_library else "purelib")
    with ZipFile(source) as original, ZipFile(target, "w") as compiled:
        for name in filter(_is_needed, original.namelist()):
            for new_name, content in _compile_file(name, original.read(name), folder).items():
                compiled.writestr(ZipInfo(new_name), content, ZIP_DEFLATED)


def _is_needed(name: str) -> bool:
    is_left_out = any(fnmatch(name, pattern) for pattern in LEFT_OUT)
    return not is_left_out or any(fnmatch(name, pattern) for pattern in KEPT)


def _compile_file(name: str, content: bytes, folder: str) -> dict[str, bytes]:
    """Return the files that take this file's place. Most packages get only their bytecode."""
    if not name.endswith(".py"):
        return {name: content}
    code = compile(content, f"{folder}/{name}", "exec", dont_inherit=True)
    bytecode = HEADER + marshal.dumps(code)
    if name.startswith(WITH_SOURCE):
        return {name: content, importlib.util.cache_from_source(name): bytecode}
    return {f"{name}c": bytecode}
