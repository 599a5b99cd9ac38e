"""Find a plugin by its name. A loader is any function from a name to a Plugin, or to None."""

from collections.abc import Callable, Iterable
from pathlib import Path

from agentkit.core import Phrase, Tool
from agentkit.host.datafiles import SUFFIXES, read_data, suggest_name
from agentkit.host.textfiles import FileError
from agentkit.settings import Settings
from agentkit.tools.plugins.plugin import Plugin

Loader = Callable[[str], Plugin | None]


class FolderLoader:
    """A loader for folders in which each JSON or YAML file is a plugin, named after the file.

    The default folder is the one that AGENTKIT_PLUGINS names, or else `plugins`.
    """

    def __init__(self, *folders: str | Path) -> None:
        folders = folders or (Settings().get("AGENTKIT_PLUGINS", "plugins"),)
        self.folders = [Path(folder) for folder in folders]

    def files(self) -> dict[str, Path]:
        """Return each plugin's file by its name. If two folders have a name, the first wins."""
        found = (file for folder in reversed(self.folders) for file in sorted(folder.glob("*")))
        return {file.stem: file for file in found if file.suffix.lower() in SUFFIXES}

    def __call__(self, name: str) -> Plugin | None:
        if not (file := self.files().get(name)):
            return None
        data = read_data(file)
        try:
            return Plugin.from_dict(data, name)
        except ValueError as error:
            raise FileError(Phrase("{path}: {problem}", path=file, problem=error)) from None


def plugin_tools(names: Iterable[str], loader: Loader | None = None) -> list[Tool]:
    """Return the plugin tools with these names. `weather.*` means all the tools of that plugin."""
    if loader is None:
        loader = FolderLoader()
    plugins: dict[str, Plugin] = {}  # each is loaded once, so that its tools share one sign-in
    tools = []
    for name in [names] if isinstance(names, str) else names:
        plugin_name, _, tool_name = name.partition(".")
        plugin = plugins.get(plugin_name) or loader(plugin_name)
        if plugin is None:
            advice = _advice_on_a_missing_plugin(plugin_name, loader)
            raise ValueError(
                Phrase("There is no plugin {name}. {advice}", name=repr(plugin_name), advice=advice)
            )
        plugins[plugin_name] = plugin
        matches = [tool for tool in plugin if tool_name in ("", "*") or tool.name == name]
        if not matches:
            advice = suggest_name(name, [tool.name for tool in plugin])
            raise ValueError(
                Phrase("There is no tool {name}. {advice}", name=repr(name), advice=advice)
            )
        tools += matches
    return list(dict.fromkeys(tools))


def _advice_on_a_missing_plugin(name: str, loader: Loader) -> str:
    if not isinstance(loader, FolderLoader):
        return Phrase("The loader does not know it.")
    if files := loader.files():
        return suggest_name(name, files)
    return Phrase("Put {name}.yaml in the folder {folder}.", name=name, folder=loader.folders[0])
