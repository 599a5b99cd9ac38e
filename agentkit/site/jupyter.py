"""Write the part of the site in which notebooks run: JupyterLite, Python, and our additions."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from agentkit.core import Phrase
from agentkit.handout.course import Course
from agentkit.host.textfiles import FileError
from agentkit.lessons.course import COURSE_RECORDINGS
from agentkit.site import paths
from agentkit.site.course_copy import copy_for_jupyterlite
from agentkit.site.pages.layout import FRESH_PAGE_SCRIPT
from agentkit.site.tab_settings import tab_settings
from agentkit.views.markup import json_for_a_script_tag
from agentkit.wasm.downloads import fetch
from agentkit.wasm.pins import pinned
from agentkit.wasm.runtime import runtime_pins, write_runtime

SCRIPTS = Path(__file__).with_name("notebook")
APPS = ["notebooks", "tree", "edit"]  # one notebook, the list of files, and any other file
KERNEL_WHEELS = ["pyodide_kernel", "piplite", "ipykernel"]  # they are inside the kernel's extension
CONFIG = {
    "appName": "agentkit",
    "appUrl": "./tree",
    "exposeAppInBrowser": True,  # for tab.js
    "disabledExtensions": [
        # A page on plain HTTP cannot have one, and the site must behave alike everywhere.
        "@jupyterlite/application-extension:service-worker-manager",
        "@jupyterlab/console-extension",
        "@jupyterlab/tooltip-extension:consoles",
        "@jupyter-notebook/console-extension",
        "@jupyter-notebook/notebook-extension:trusted",  # it would always say "Not Trusted"
        "@jupyter-notebook/notebook-extension:tab-icon",  # JupyterLite lacks its pictures
    ],
    "settingsOverrides": {
        "@jupyterlab/docmanager-extension:plugin": {
            "autosaveInterval": 1,
            "lastModifiedCheckMargin": 10**15,  # saving.js deals with a change in another tab
        },
        "@jupyterlab/notebook-extension:tracker": {"autoStartDefaultKernel": True},
        "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
    },
}


def write_jupyter(course: Course, site: Path) -> None:
    folder = site / paths.JUPYTER
    (chinese,) = pinned("language_packs")
    downloads = fetch([*runtime_pins(), *pinned("jupyter"), chinese])
    with TemporaryDirectory() as scratch:
        project = Path(scratch)
        notebooks = copy_for_jupyterlite(course, project / "files")
        shutil.unpack_archive(downloads[chinese.name], project / "packages", "zip")
        _build_jupyterlite(project, [downloads[pin.name] for pin in pinned("jupyter")])
        shutil.copytree(project / "_output", folder, copy_function=shutil.copyfile)

    wheels = [next(folder.glob(f"extensions/**/{name}-*.whl")) for name in KERNEL_WHEELS]
    write_runtime(folder / "python", downloads, wheels, COURSE_RECORDINGS)
    (folder / "scripts").mkdir()
    for script in [*SCRIPTS.glob("*.js"), *SCRIPTS.glob("*.css")]:
        shutil.copyfile(script, folder / "scripts" / script.name)
    _zip_for_the_kernel(course, folder / "course.zip")

    scripts = _name_after_content(folder / "scripts")
    settings = tab_settings(course, notebooks) | {
        "runtime": f"{_name_after_content(folder / 'python')}/start.js",
        "course": _name_after_content(folder / "course.zip"),
    }
    for app in APPS:
        _add_scripts(folder / app / "index.html", scripts, settings)


def _build_jupyterlite(project: Path, extensions: list[Path]) -> None:
    build = {
        "apps": APPS,
        "federated_extensions": [str(wheel) for wheel in extensions],
        "ignore_sys_prefix": ["federated_extensions"],  # those that this computer has installed
        "ignore_contents": [],
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
    }
    files = {
        "jupyter_lite_config.json": {"LiteBuildConfig": build},
        "jupyter-lite.json": {"jupyter-lite-schema-version": 0, "jupyter-config-data": CONFIG},
    }
    for name, content in files.items():
        (project / name).write_text(json.dumps(content), "utf-8")
    settings = {
        "JUPYTER_CONFIG_DIR": str(project),
        "PYTHONPATH": str(project / "packages"),  # it takes the language packs that it can import
        "PYTHONUTF8": "1",
    }
    result = subprocess.run(
        [sys.executable, "-P", "-m", "jupyterlite_core", "build"],
        cwd=project,
        env=os.environ | settings,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if result.returncode:
        raise FileError(Phrase("JupyterLite could not be built: {cause}", cause=result.stderr))


def _zip_for_the_kernel(course: Course, target: Path) -> None:
    """Pack the files that a lesson's code reads, such as its checks and recordings."""
    with ZipFile(target, "w") as archive:
        for file in course.files:
            if file.suffix != ".ipynb":
                content = (course.folder / file).read_bytes()
                archive.writestr(ZipInfo(str(file)), content, ZIP_DEFLATED)


def _name_after_content(path: Path) -> str:
    """Rename a file or a folder, so that after an update no browser uses its old copy."""
    digest = hashlib.sha256()
    for file in sorted(path.iterdir()) if path.is_dir() else [path]:
        digest.update(file.read_bytes())
    return path.rename(path.with_stem(f"{path.stem}-{digest.hexdigest()[:12]}")).name


def _add_scripts(page: Path, scripts: str, settings: dict[str, object]) -> None:
    """Put our scripts just after the page's settings, which configure.js adds to."""
    data = json_for_a_script_tag(settings)
    tags = (
        f"<script>{FRESH_PAGE_SCRIPT}</script>"
        f'<script id="agentkit-site" type="application/json">{data}</script>'
        f'<script src="../{scripts}/configure.js"></script>'
        f'<script src="../{scripts}/tab.js" type="module"></script>'
        f'<link rel="stylesheet" href="../{scripts}/bar.css">'
    )
    html = page.read_text("utf-8")
    page.write_text(html.replace("</script>", f"</script>{tags}", 1), "utf-8")
