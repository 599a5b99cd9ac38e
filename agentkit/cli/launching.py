"""`agentkit app` and `agentkit lab`."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from agentkit.cli.tool_options import adds_tools, chosen_tools
from agentkit.cli.usage import UsageError, as_usage_error
from agentkit.flows import Flow
from agentkit.host.own_code import load_function, names_a_file
from agentkit.lessons.course import copy_course, folder_for_new_lessons


def app(arguments: Namespace) -> int:
    """Open the page."""
    from agentkit.classroom.model_queue import USUAL_CAP
    from agentkit.page import launch

    if arguments.cap is not None and not arguments.classroom:
        raise UsageError("--cap is for a class: add --class.")
    if arguments.new_class and not arguments.classroom:
        raise UsageError("--new-class is for a class: add --class.")
    try:
        with as_usage_error():
            launch(
                arguments.port,
                None if arguments.by_meaning else arguments.docs,
                open_browser=not arguments.no_browser,
                patterns=[_pattern(spec) for spec in arguments.pattern],
                tools=_tools(arguments),
                task=arguments.task,
                classroom=arguments.classroom,
                cap=USUAL_CAP if arguments.cap is None else arguments.cap,
                new_class=arguments.new_class,
            )
    except OSError as error:
        if "port" not in str(error):
            raise
        raise UsageError("That port is in use. Choose another with --port.") from None
    return 0


def _tools(arguments: Namespace) -> list[Any] | None:
    is_chosen = arguments.tools or adds_tools(arguments)
    return chosen_tools(arguments, ["search"] if arguments.docs else []) if is_chosen else None


def _pattern(spec: str) -> Any:
    if names_a_file(spec):
        return load_function(spec)
    return Flow.load(spec) if spec.endswith((".json", ".yaml", ".yml")) else spec


def lab(arguments: Namespace) -> int:
    """Copy the notebooks to a folder, and open them in JupyterLab."""
    folder = arguments.folder.resolve()
    print(f"Copied {_copy(folder)} files to {folder}. Any that were there are untouched.")
    first_page = Path("00_start_here.ipynb")
    if new := folder_for_new_lessons(folder):
        _copy(new)
        print(f"Your copy is from another release. The new lessons are beside it, in {new}.")
        first_page = new.name / first_page
    sys.stdout.flush()
    if not arguments.copy_only:
        from jupyterlab.labapp import LabApp

        options = [f"--ServerApp.root_dir={folder}"]
        options += [f"--LabApp.default_url=/lab/tree/{first_page.as_posix()}"]
        options += [f"--port={arguments.port}"] * bool(arguments.port)
        options += ["--no-browser"] * arguments.no_browser
        sys.argv[1:] = options  # Jupyter reads them from there as well
        settings = {"page_config_hook": _without_news}
        server = LabApp.initialize_server(options, tornado_settings=settings)  # type: ignore[no-untyped-call]
        server.start()
    return 0


def _copy(folder: Path) -> int:
    try:
        return len(copy_course(folder))
    except OSError as error:
        raise UsageError(f"The notebooks cannot be copied to {folder}: {error.strerror}.") from None


def _without_news(_handler: object, page: dict[str, Any]) -> dict[str, Any]:
    """JupyterLab would cover the first lesson with an offer of news, which needs a network."""
    news = "@jupyterlab/apputils-extension:announcements"
    return page | {"disabledExtensions": [*page.get("disabledExtensions", []), news]}
