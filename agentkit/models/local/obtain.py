"""Obtain a GGUF file: download a ready-made one, or convert the original weights."""

from functools import partial
from pathlib import Path, PureWindowsPath

from safetensors import SafetensorError

from agentkit.core import ModelError, Phrase
from agentkit.models.local.convert import convert
from agentkit.models.local.disk import move_weights, require_space
from agentkit.models.local.hub import NotServed, Repository
from agentkit.models.local.names import (
    CONVERTIBLE,
    DEFAULT_MODEL,
    HubName,
    choose_file,
    quantisation_of,
)
from agentkit.models.local.progress import Progress

_SETTINGS_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json"]
# A converted file's size as a share of its source's, rounded up.
CONVERTED_SHARE = {"Q4_0": 0.4, "Q8_0": 0.6}


def source_files(repository: str) -> list[str]:
    """List the original files of a model that `convert` needs."""
    if repository != DEFAULT_MODEL:
        return [*_SETTINGS_FILES, "model.safetensors"]
    halves = [f"model-0000{number}-of-00002.safetensors" for number in (1, 2)]
    return [*_SETTINGS_FILES, "chat_template.jinja", *halves]


def obtain(name: HubName, folder: Path, progress: Progress) -> Path:
    """Make the file in `folder`, continuing from whatever an earlier try left there."""
    repository = Repository(name.repository)
    if published := name.published:
        try:
            return _download(Repository(published.repository), published.file, folder, progress)
        except ModelError as error:
            # A bad connection is no reason to start a download three times the size.
            is_cached = repository.cached_folder(source_files(name.repository))
            can_convert = isinstance(error, NotServed) or is_cached
            if name.quantisation or not can_convert:
                raise
    if name.repository in CONVERTIBLE and not name.file:
        return _convert(repository, name.quantisation or "Q4_0", folder, progress)
    file_name = name.file or _choose(repository, name.quantisation)
    return _download(repository, file_name, folder, progress)


def _choose(repository: Repository, quantisation: str) -> str:
    file_names = repository.file_names()
    if chosen := choose_file(file_names, quantisation):
        return chosen
    offered = {quantisation_of(name) for name in file_names if choose_file([name])} - {""}
    wanted = quantisation or Phrase("suitable")
    if offered:
        raise ModelError(
            Phrase(
                "{repository} has no {wanted} GGUF file; "
                "end AGENTKIT_LOCAL_MODEL with one of {endings}.",
                repository=repository.name,
                wanted=wanted,
                endings=", ".join(f":{name}" for name in sorted(offered)),
            )
        )
    raise ModelError(
        Phrase(
            "{repository} has no {wanted} GGUF file; set AGENTKIT_LOCAL_MODEL to "
            "owner/repo/file.gguf or to a repository of GGUF files.",
            repository=repository.name,
            wanted=wanted,
        )
    )


def _download(repository: Repository, file_name: str, folder: Path, progress: Progress) -> Path:
    target = folder / PureWindowsPath(file_name).name  # this splits at both kinds of slash
    if not target.exists():
        repository.download(file_name, target, progress)
    return target


def _convert(repository: Repository, quantisation: str, folder: Path, progress: Progress) -> Path:
    if quantisation not in CONVERTED_SHARE:
        raise ModelError(
            Phrase(
                "{repository} cannot be converted to {quantisation}; "
                "end AGENTKIT_LOCAL_MODEL with :Q4_0 or :Q8_0.",
                repository=repository.name,
                quantisation=quantisation,
            )
        )
    file_names = source_files(repository.name)
    source = repository.cached_folder(file_names) or folder
    if source == folder:
        for file_name in file_names:
            _download(repository, file_name, folder, progress)
    source_size = sum(path.stat().st_size for path in source.glob("model*.safetensors"))
    require_space(folder, int(source_size * CONVERTED_SHARE[quantisation]))
    draft = folder / "converted.part"
    stage = Phrase("Converting to {quantisation}", quantisation=quantisation)
    try:
        convert(source, draft, quantisation, partial(progress, stage))
    except (SafetensorError, ValueError, KeyError) as error:
        raise ModelError(
            Phrase(
                "The files of {repository} could not be converted ({cause}); delete {folder} "
                "and try again, or set AGENTKIT_LOCAL_MODEL to a GGUF file.",
                repository=repository.name,
                cause=error,
                folder=source,
            )
        ) from error
    return move_weights(draft, folder / f"{repository.name.split('/')[1]}-{quantisation}.gguf")
