"""Finding a plugin by its name. A loader is any function from a name to a Plugin, or to None."""

from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from agentkit.core import Tool
from agentkit.host.datafiles import SUFFIXES, nearest, read_data
from agentkit.host.textfiles import FileError
from agentkit.settings import Settings
from agentkit.tools.plugins.plugin import Plugin

Loader = Callable[[str], Plugin | None]


class FolderLoader:
    """Each JSON or YAML file is a plugin, named after the file.

    By default the folder is AGENTKIT_PLUGINS, or `plugins`.
    """

    def __init__(self, *folders: str | Path) -> None:
        self.folders = [Path(f) for f in folders or [Settings().get("AGENTKIT_PLUGINS", "plugins")]]

    def files(self) -> dict[str, Path]:
        found = (file for folder in reversed(self.folders) for file in sorted(folder.glob("*")))
        return {file.stem: file for file in found if file.suffix.lower() in SUFFIXES}

    def __call__(self, name: str) -> Plugin | None:
        if not (file := self.files().get(name)):
            return None
        data = read_data(file)
        try:
            return Plugin.from_dict(data, name)
        except ValueError as error:
            raise FileError(f"{file}: {error}") from None


def plugin_tools(names: Iterable[str], loader: Loader | None = None) -> list[Tool]:
    """The tools with these names. `weather.*` means all of that plugin's."""
    loader = FolderLoader() if loader is None else loader
    load, tools = cache(lambda name: loader(name)), []  # once each, so its tools share a sign-in
    for name in [names] if isinstance(names, str) else names:
        plugin_name, _, tool_name = name.partition(".")
        if (plugin := load(plugin_name)) is None:
            raise ValueError(f"There is no plugin {plugin_name!r}. {_advice(plugin_name, loader)}")
        if not (found := [tool for tool in plugin if tool_name in ("", "*") or tool.name == name]):
            raise ValueError(
                f"There is no tool {name!r}. {nearest(name, (t.name for t in plugin))}"
            )
        tools += found
    return list(dict.fromkeys(tools))


def _advice(name: str, loader: Loader) -> str:
    if not isinstance(loader, FolderLoader):
        return "The loader does not know it."
    if files := loader.files():
        return nearest(name, files)
    return f"Put {name}.yaml in the folder {loader.folders[0]}."
