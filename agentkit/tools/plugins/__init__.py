"""Plugins: tools that share one server and one way to sign in, called as `plugin.tool`."""

from agentkit.tools.plugins.auth import ApiKey, Bearer, OAuth
from agentkit.tools.plugins.http import http_tool
from agentkit.tools.plugins.loading import FolderLoader, Loader, plugin_tools
from agentkit.tools.plugins.plugin import Plugin

__all__ = [
    "ApiKey", "Bearer", "FolderLoader", "Loader", "OAuth", "Plugin", "http_tool", "plugin_tools",
]  # fmt: skip
