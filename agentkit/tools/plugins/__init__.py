"""A plugin is a group of tools that share a server and a sign-in. Each is named `plugin.tool`."""

from agentkit.tools.plugins.auth import ApiKey, Bearer, OAuth
from agentkit.tools.plugins.http import http_tool
from agentkit.tools.plugins.loading import FolderLoader, Loader, plugin_tools
from agentkit.tools.plugins.plugin import Plugin

__all__ = [
    "ApiKey", "Bearer", "FolderLoader", "Loader", "OAuth", "Plugin", "http_tool", "plugin_tools",
]  # fmt: skip
