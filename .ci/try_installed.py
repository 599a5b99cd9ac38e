"""Use an installed agentkit as a student would. The argument is the checkout, to compare with."""

import csv
import os
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from platformdirs import user_data_path

import agentkit
from agentkit.sessions import Store
from agentkit.site.paths import COURSE_FILES, FRONT_PAGES

checkout, scripts = Path(sys.argv[1]), Path(sys.executable).parent
assert not Path(agentkit.__file__).is_relative_to(checkout)


def run(program: str, *arguments: str) -> None:
    subprocess.run([scripts / program, *arguments], check=True, stdout=subprocess.DEVNULL)


def files_in(folder: Path) -> set[Path]:
    found = (path.relative_to(folder) for path in folder.rglob("*.*") if path.is_file())
    return {path for path in found if not {"__pycache__", ".ipynb_checkpoints"} & set(path.parts)}


run("agentkit", "doctor")
run("agentkit", "flow", "taller", "--model", "recorded")
Store().create()

run("agentkit", "lab", "course", "--copy-only")
assert files_in(Path("course")) == files_in(checkout / "notebooks")
mine = Path("course/01_a_model_call.ipynb")
mine.write_text("my work", "utf-8")
run("agentkit", "lab", "course", "--copy-only")
assert mine.read_text("utf-8") == "my work"
run("jupyter-execute", "course/zh/class_in_90_minutes.ipynb")  # with no model installed

# These two must need no Node, so the PATH has only this environment. The tests share the downloads.
downloads = user_data_path("agentkit", appauthor=False) / "downloads"
without_node = {"AGENTKIT_DOWNLOADS": str(downloads), **os.environ, "PATH": str(scripts)}
marking = [scripts / "agentkit", "mark", "course/zh/class_in_90_minutes.ipynb"]
subprocess.run(marking, check=True, env=without_node)  # in the sandbox, with the installed checks
(row,) = csv.DictReader(Path("marks.csv").read_text("utf-8-sig").splitlines())
assert row["total"] == "0" and "Cell" not in row["remarks"], row
subprocess.run([scripts / "agentkit", "site", "site"], check=True, env=without_node)
lessons = {path for path in files_in(checkout / "notebooks") if "solutions" not in path.parts}
assert files_in(Path("site", COURSE_FILES)) == lessons
assert Path("site", FRONT_PAGES["en"]).is_file() and any(Path("site").rglob("*.wasm"))

with subprocess.Popen([scripts / "agentkit", "app", "--no-browser"], stdout=subprocess.PIPE) as app:
    try:
        url = app.stdout.readline().split()[-1].decode()
        watch = Request(
            f"{url}/ak/watch?tab={'0' * 32}",
            b'{"language": "zh"}',
            {"Content-Type": "application/json"},
        )
        fetch = build_opener(ProxyHandler({})).open
        assert b"window.ak" in fetch(url).read()
        assert "单步".encode("unicode_escape") in fetch(watch).read()
    finally:
        app.kill()
print("It works.")
