"""Find the package registries that the user has configured for uv, pip and npm.

Their settings are read here, so that none of those programs has to be installed.
"""

import configparser
import os
import re
import sys
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from platformdirs import site_config_dir, user_config_path

from agentkit.core import Phrase
from agentkit.host.textfiles import FileError, read_text


@dataclass(frozen=True)
class Registry:
    url: str = field(repr=False)  # it may contain a password
    source: str  # the variable or the file that names it, or "" for the public registry
    authorization: str = field(default="", repr=False)
    proxy: str = field(default="", repr=False)
    certificates: str = ""  # a file of certificates to trust, beside the system's


def python_registries() -> list[Registry]:
    """Return the indexes to ask, in order. The public one is used only if nothing replaces it.

    Every file is checked against its hash, so it does not matter which index supplies it.
    """
    from pypi_simple import PYPI_SIMPLE_ENDPOINT

    pip, uv = _pip_settings(), list(_uv_settings())
    main = [
        *_variables("UV_DEFAULT_INDEX", "UV_INDEX_URL", "PIP_INDEX_URL"),
        *(index for source, table in uv for index in _uv_indexes(table, source, is_default=True)),
        pip.get("index-url", (PYPI_SIMPLE_ENDPOINT, "")),
    ]
    # uv asks its additional indexes before the main one.
    before = [
        *_variables("UV_INDEX", "UV_EXTRA_INDEX_URL"),
        *(index for source, table in uv for index in _uv_indexes(table, source, is_default=False)),
    ]
    proxy, certificates = (pip.get(name, ("", ""))[0] for name in ("proxy", "cert"))
    return [
        Registry(re.sub(r"^[\w.-]+=", "", url), source, "", proxy, certificates)  # as in NAME=URL
        for urls, source in [*before, main[0], pip.get("extra-index-url", ("", ""))]
        for url in urls.split()
    ]


def npm_registry(package: str) -> Registry:
    """Return the registry from which npm would take this package."""
    from jupyter_builder.constants import JPBLD_NPM_URL

    settings = _npm_settings()
    scope = package.partition("/")[0]
    url, source = settings.get(f"{scope}:registry", settings.get("registry", (JPBLD_NPM_URL, "")))
    values = {
        name: value for name, (value, _) in settings.items() if value not in ("null", "false")
    }
    proxy = values.get("https-proxy") or values.get("proxy", "")
    return Registry(url, source, _npm_authorization(url, values), proxy, values.get("cafile", ""))


Setting = tuple[str, str]  # a value, and the variable or the file that it comes from


def _variables(*names: str) -> list[Setting]:
    return [(os.environ[name], name) for name in names if os.environ.get(name, "").strip()]


def _settings_in_variables(prefix: str) -> dict[str, Setting]:
    """Read variables such as PIP_INDEX_URL, which stands for the setting index-url."""
    names = [name for name in os.environ if name.upper().startswith(prefix)]
    return {
        name[len(prefix) :].lower().replace("_", "-"): (value.strip(), name)
        for value, name in _variables(*names)
    }


def _uv_settings() -> Iterator[tuple[str, Any]]:
    """Yield the name and the settings of each of uv's files, the most important first."""
    for file in filter(os.path.isfile, _uv_files()):
        try:
            table = tomllib.loads(read_text(file))
        except tomllib.TOMLDecodeError:
            raise _unreadable(file) from None
        if file.name == "pyproject.toml":
            table = table.get("tool", {}).get("uv", {})
        yield str(file), table


def _uv_files() -> list[Path]:
    if named := os.environ.get("UV_CONFIG_FILE"):
        return [Path(named)]
    if os.environ.get("UV_NO_CONFIG", "").lower() in ("1", "true"):
        return []
    if sys.platform == "win32":
        shared = [os.environ.get("APPDATA", ""), os.environ.get("PROGRAMDATA", "")]
    else:  # uv uses these folders on macOS too
        shared = [os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "/etc"]
    folders = [Path.cwd(), *Path.cwd().parents]
    in_project = [folder / name for folder in folders for name in ("uv.toml", "pyproject.toml")]
    return in_project + [Path(folder, "uv", "uv.toml") for folder in shared]


def _uv_indexes(table: Any, source: str, is_default: bool) -> list[Setting]:
    """Return the main index that a file of uv's settings names, or else its additional ones."""
    try:
        urls = [
            index["url"]
            for index in table.get("index", [])
            if index.get("default", False) == is_default and not index.get("explicit")
        ]
        for section in (table, table.get("pip", {})):
            urls += [section.get("index-url")] if is_default else section.get("extra-index-url", [])
        return [(url.strip(), source) for url in urls if url]
    except (AttributeError, KeyError, TypeError):
        raise _unreadable(source) from None


def _pip_settings() -> dict[str, Setting]:
    settings = {}
    for file in filter(os.path.isfile, _pip_files()):
        parser = configparser.RawConfigParser(strict=False)
        try:
            parser.read_string(read_text(file))
        except configparser.Error:  # Its message would quote a line, which may hold a password.
            raise _unreadable(file) from None
        for section in filter(parser.has_section, ("global", "install", "download")):
            for name, value in parser.items(section):
                if value:
                    settings[name.replace("_", "-")] = (value, str(file))
    return settings | _settings_in_variables("PIP_")


def _pip_files() -> list[Path]:
    """Return the files in which pip looks for its settings, the most important last."""
    named = os.environ.get("PIP_CONFIG_FILE", "")
    if named == os.devnull:
        return []
    folders = [*site_config_dir("pip", appauthor=False, multipath=True).split(os.pathsep), "/etc"]
    if not os.path.isfile(named):  # noqa: PTH113 (it never raises)
        folders.append(str(Path.home() / ("pip" if sys.platform == "win32" else ".pip")))
        if sys.platform == "darwin":
            folders.append(str(Path.home() / ".config" / "pip"))
        folders.append(str(user_config_path("pip", appauthor=False, roaming=True)))
    name = "pip.ini" if sys.platform == "win32" else "pip.conf"
    return [*(Path(folder, name) for folder in [*folders, sys.prefix]), Path(named)]


def _npm_settings() -> dict[str, Setting]:
    in_variables = _settings_in_variables("NPM_CONFIG_")
    files = [Path(in_variables[name][0]) for name in ["globalconfig"] if name in in_variables]
    files.append(Path(in_variables.get("userconfig", ("~/.npmrc", ""))[0]).expanduser())
    files.append(Path.cwd() / ".npmrc")
    settings = {}
    for file in filter(os.path.isfile, files):
        text = re.sub(r"\$\{(\w+)\??\}", lambda name: os.environ.get(name[1], ""), read_text(file))
        for name, value in re.findall(r"(?m)^[ \t]*([^\s;#=]+)[ \t]*=[ \t]*([^\n;#]*)", text):
            if value := value.strip().strip("\"'"):
                settings[name] = (value, str(file))
    return settings | in_variables


def _npm_authorization(url: str, settings: Mapping[str, str]) -> str:
    """Return the header for a login that is kept as `//host/path/:_authToken`, if there is one."""
    address = url.partition(":")[2].rstrip("/")
    while address.startswith("//"):
        for name, scheme in (("_authToken", "Bearer"), ("_auth", "Basic")):
            if secret := settings.get(f"{address}/:{name}"):
                return f"{scheme} {secret}"
        address = address.rpartition("/")[0]
    return ""


def _unreadable(file: Path | str) -> FileError:
    return FileError(
        Phrase(
            "{file} may name a package registry, but it has a mistake. Fix or remove that file.",
            file=file,
        )
    )
