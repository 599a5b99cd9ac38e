"""The known models, and how to read the name of a model or a GGUF file."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

DEFAULT_MODEL = "HuggingFaceTB/SmolLM3-3B"
SMALL_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"

# The models that `convert` understands, and the size of their safetensors.
CONVERTIBLE = {
    DEFAULT_MODEL: "6.2 GB",
    SMALL_MODEL: "3.4 GB",
    "HuggingFaceTB/SmolLM2-360M-Instruct": "0.7 GB",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "0.3 GB",
}


class Published(NamedTuple):
    """A ready-made Q4_K_M file, which saves a larger download and the conversion."""

    repository: str
    file: str
    size: str


PUBLISHED = {
    DEFAULT_MODEL: Published("ggml-org/SmolLM3-3B-GGUF", "SmolLM3-Q4_K_M.gguf", "1.9 GB"),
    SMALL_MODEL: Published(f"{SMALL_MODEL}-GGUF", "smollm2-1.7b-instruct-q4_k_m.gguf", "1 GB"),
}

_PART = r"\w(?:[\w.-]*\w)?"
_HUB_NAME = re.compile(rf"({_PART}/{_PART})(?::(\w+)|((?:/{_PART})+\.gguf))?", re.ASCII)
_QUANTISATION = re.compile(r"(?:^|[-._])(I?Q\d(?:_[A-Z0-9]{1,3})*|BF16|FP?16|FP?32)\b", re.I)
_NOT_A_WHOLE_MODEL = re.compile(r"mmproj|-\d{5}-of-\d{5}")  # a vision add-on, or one piece

# Four bits per weight suit a laptop. The larger sizes are for repositories that have no such file.
PREFERRED = ("Q4_K_M", "Q4_K_S", "Q4_0", "IQ4_XS", "Q5_K_M", "Q5_0", "Q6_K", "Q8_0")


@dataclass(frozen=True)
class HubName:
    """A name on the model hub: `owner/repo`, `owner/repo:Q8_0` or `owner/repo/file.gguf`."""

    repository: str
    quantisation: str = ""
    file: str = ""

    @classmethod
    def parse(cls, name: str) -> "HubName | None":
        match = _HUB_NAME.fullmatch(name)
        if not match or match[1].lower().endswith(".gguf"):
            return None
        return cls(match[1], (match[2] or "").upper(), (match[3] or "").lstrip("/"))

    @property
    def published(self) -> Published | None:
        """The ready-made file, if there is one that matches this name."""
        matches = not self.file and self.quantisation in ("", "Q4_K_M")
        return PUBLISHED.get(self.repository) if matches else None


def quantisation_of(file_name: str) -> str:
    found = _QUANTISATION.findall(file_name)
    return str(found[-1]).upper() if found else ""


def choose_file(file_names: Iterable[str], quantisation: str = "") -> str | None:
    """Choose the GGUF file with this quantisation or, if none is given, the most suitable one."""
    models = [
        name
        for name in file_names
        if name.endswith(".gguf") and not _NOT_A_WHOLE_MODEL.search(name)
    ]
    candidates = (quantisation,) if quantisation else PREFERRED
    for wanted in candidates:
        if matching := [name for name in models if quantisation_of(name) == wanted]:
            return min(matching)
    return models[0] if len(models) == 1 and not quantisation else None
