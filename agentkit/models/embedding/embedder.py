"""Find or download an embedding model, and run it on this computer."""

import logging
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from agentkit.core import ModelError, Phrase
from agentkit.host.language import gettext
from agentkit.models.local.model import NotDownloaded
from agentkit.models.local.progress import console_progress
from agentkit.settings import Settings

if TYPE_CHECKING:
    from agentkit.models.embedding.bert import Bert, Vectors

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SIZES = {ENGLISH: "91 MB", MULTILINGUAL: "480 MB"}
FILES = ("config.json", "sentence_bert_config.json", "tokenizer.json", "model.safetensors")
NOT_DOWNLOADED = Phrase(
    "{model} is not on this computer yet ({size}). To download it, pass download=True."
)
_CHINESE = re.compile("[\u4e00-\u9fff]{4}")


class Embedder:
    """A function from texts to vectors of length 1. Texts with similar meanings get close vectors.

    `name` is a folder or a model's name on the hub. It is downloaded only if `download` is true.
    """

    def __init__(self, name: str = ENGLISH, download: bool = False) -> None:
        self.name = name
        self._may_download = download
        downloaded = Settings().home / "embedders" / name.replace("/", "--")
        self.folder = Path(name) if Path(name).is_dir() else downloaded

    def __call__(self, texts: Sequence[str]) -> "Vectors":
        chinese_texts = [text for text in texts if _CHINESE.search(text)]
        if chinese_texts and self.name == ENGLISH:
            warning = gettext(
                "This embedding model knows only English, so it cannot find the Chinese in {count} "
                "of these texts. Use --by-meaning multilingual, or Embedder(MULTILINGUAL).",
                count=len(chinese_texts),
            )
            logging.getLogger("agentkit").warning(warning)
        return self._model.embed(texts)

    def pieces_of(self, text: str) -> list[str]:
        """Split a text into pieces that the model can read at once."""
        return self._model.pieces_of(text)

    @cached_property
    def _model(self) -> "Bert":
        from agentkit.models.embedding.bert import Bert

        if missing := [name for name in FILES if not (self.folder / name).is_file()]:
            self._download(missing)
        return Bert(self.folder)

    def _download(self, names: list[str]) -> None:
        from filelock import FileLock

        from agentkit.models.local.hub import Repository

        if Path(self.name).is_dir():
            raise ModelError(
                Phrase(
                    "{folder} is not an embedding model: it has no {file}.",
                    folder=self.name,
                    file=names[0],
                )
            )
        if not self._may_download:
            size = SIZES.get(self.name, Phrase("size unknown"))
            raise NotDownloaded(Phrase(NOT_DOWNLOADED, model=self.name, size=size, warning=""))
        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / "lock"), console_progress() as progress:
            for name in names:
                if not (self.folder / name).is_file():  # another notebook may have downloaded it
                    Repository(self.name).download(name, self.folder / name, progress)
