"""The chat template, which lays messages and tools out as the one text that a model reads."""

import mmap
import struct
from functools import lru_cache
from pathlib import Path

TEMPLATES = Path(__file__).with_name("templates")
HEADER_BYTES = 64_000_000  # the header is large because it also holds the vocabulary
_GGUF_STRING = 8


def smollm3_template() -> str:
    return _read_template("tools.jinja") + _read_template("smollm3.jinja")


def template_for(model: Path) -> str:
    """Return the file's own template, extended with a place for tools if it has none."""
    return _template_for(model, model.stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _template_for(model: Path, _modified: int) -> str:  # a changed file misses the cache
    if _header_text(model, "general.architecture") == "smollm3":
        return smollm3_template()
    own = _header_text(model, "tokenizer.chat_template") or _read_template("chatml.jinja")
    return own if "tool_calls" in own else _read_template("tools.jinja") + own


def _read_template(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8").strip()


def _header_text(model: Path, key: str) -> str:
    """Read one string from a GGUF file's header, or return "" if the key is not there."""
    # gguf.GGUFReader would parse the whole vocabulary first, which takes 15 seconds.
    label = struct.pack(f"<Q{len(key)}sI", len(key), key.encode(), _GGUF_STRING)
    with model.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        if (start := data.find(label, 0, HEADER_BYTES)) < 0:
            return ""
        data.seek(start + len(label))
        length = int.from_bytes(data.read(8), "little")
        return data.read(min(length, HEADER_BYTES)).decode(errors="replace")
