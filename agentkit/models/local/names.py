"""What the names of models and of GGUF files say."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"

# The models that `convert` understands, and the size of their safetensors.
CONVERTIBLE = {
    DEFAULT_MODEL: "3.4 GB",
    "HuggingFaceTB/SmolLM2-360M-Instruct": "0.7 GB",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "0.3 GB",
}

_PART = r"\w(?:[\w.-]*\w)?"
_HUB_NAME = re.compile(rf"({_PART}/{_PART})(?::(\w+)|((?:/{_PART})+\.gguf))?", re.ASCII)
_QUANTISATION = re.compile(r"(?:^|[-._])(I?Q\d(?:_[A-Z0-9]{1,3})*|BF16|FP?16|FP?32)\b", re.I)
_NOT_A_WHOLE_MODEL = re.compile(r"mmproj|-\d{5}-of-\d{5}")  # a vision add-on, or one piece

# Four bits a weight suit a laptop. Larger ones follow, for repositories that have none.
PREFERRED = ("Q4_K_M", "Q4_K_S", "Q4_0", "IQ4_XS", "Q5_K_M", "Q5_0", "Q6_K", "Q8_0")


@dataclass(frozen=True)
class HubName:
    """`owner/repo`, `owner/repo:Q8_0` or `owner/repo/file.gguf`."""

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
    def is_published_default(self) -> bool:
        """Whether the publisher's ready-made GGUF of the default model will do."""
        return self in (HubName(DEFAULT_MODEL), HubName(DEFAULT_MODEL, "Q4_K_M"))


def quantisation_of(file_name: str) -> str:
    found = _QUANTISATION.findall(file_name)
    return str(found[-1]).upper() if found else ""


def choose_file(file_names: Iterable[str], quantisation: str = "") -> str | None:
    """The GGUF file with this quantisation or, if none is asked for, the most suitable."""
    models = [n for n in file_names if n.endswith(".gguf") and not _NOT_A_WHOLE_MODEL.search(n)]
    for wanted in [quantisation] if quantisation else PREFERRED:
        if matching := [name for name in models if quantisation_of(name) == wanted]:
            return min(matching)
    return models[0] if len(models) == 1 and not quantisation else None
