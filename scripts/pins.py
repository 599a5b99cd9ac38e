"""Write agentkit/wasm/pins.toml, the exact files from which `agentkit site` builds a site.

    uv run python scripts/pins.py

A package has the same version in a browser as in pyproject.toml, unless it is given one here.
"""

import re
import tomllib
from pathlib import Path

from agentkit.wasm.downloads import Pin, published_files
from agentkit.wasm.pins import PINS_FILE

# Pyodide, the kernel and jupyterlite-core (in pyproject.toml) must be renewed together.
NPM_PACKAGES = {"pyodide": "314.0.8", "@viz-js/viz": "3.31.0"}
JUPYTER = ["jupyterlite-pyodide-kernel", "jupyterlab-widgets"]
LANGUAGE_PACK = "jupyterlab-language-pack-zh-cn"
OWN_VERSIONS = {
    "deno": "2.9.9",
    "httpx2-jsfetch": "1.0",
    LANGUAGE_PACK: "4.5.post3",
    "jupyterlite-pyodide-kernel": "0.8.8",
    "micropip": "0.11.1",
    # The versions in pyproject.toml have no wheel for Pyodide.
    "numpy": "2.6.0",
    "rpds-py": "2026.12.2",
}
PACKAGES = """
    alembic annotated-types anyio asttokens attrs babel chardet comm docstring-parser executing
    filelock graphviz httpx2 httpx2-jsfetch idna ipython ipython-pygments-lexers ipywidgets jiter
    json-repair jsonschema jsonschema-specifications mako markupsafe micropip numpy openai
    platformdirs prompt-toolkit pure-eval pydantic pydantic-core pygments python-dotenv pyyaml
    referencing rpds-py simpleeval sniffio sqlalchemy stack-data tabulate tenacity tqdm traitlets
    typing-extensions typing-inspection tzdata wcwidth
"""
# The best kind comes first. PyYAML and MarkupSafe have only the last, and work without its C code.
WHEEL_KINDS = [r"none-any", r"cp314-pyemscripten_2026_0", r"cp314-cp314-manylinux.*x86_64"]


def wanted_versions() -> dict[str, str]:
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
    constraints = project["tool"]["uv"]["constraint-dependencies"]
    return dict(constraint.split("==") for constraint in constraints) | OWN_VERSIONS | NPM_PACKAGES


def wheels(name: str) -> list[Pin]:
    files = published_files("pypi", name, wanted_versions()[name])
    return sorted(pin for pin in files if pin.file.endswith(".whl"))


def wheel_for_a_browser(name: str) -> Pin:
    candidates = wheels(name)
    return next(pin for kind in WHEEL_KINDS for pin in candidates if re.search(kind, pin.file))


def main() -> None:
    groups = {
        "runtime": [published_files("npm", *package)[0] for package in NPM_PACKAGES.items()],
        "deno": wheels("deno"),
        "jupyter": [wheel_for_a_browser(name) for name in JUPYTER],
        "language_packs": [wheel_for_a_browser(LANGUAGE_PACK)],
        "packages": [wheel_for_a_browser(name) for name in PACKAGES.split()],
    }
    lines = ["# scripts/pins.py writes this file."]
    for group, pins in groups.items():
        lines.append(f"\n{group} = [")
        for pin in pins:
            fields = ", ".join(f'{name} = "{value}"' for name, value in pin._asdict().items())
            lines.append(f"    {{ {fields} }},")
        lines.append("]")
    PINS_FILE.write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main()
