"""Open a saved run. It gets only the tools and limits that this visitor could have chosen."""

import base64
import json
from dataclasses import replace

from agentkit.core import Model, Phrase
from agentkit.flows import Flow
from agentkit.host.textfiles import FileError, decode
from agentkit.page.state.menu import NOT_FOR_GUESTS, MenuEntry
from agentkit.page.state.preferences import Preferences
from agentkit.run import Run, display
from agentkit.run.examples import unsaved_options
from agentkit.run.recipe import FLOW
from agentkit.storage.saved_run import SavedRun
from agentkit.toolsets import builtin_name, builtin_tools

MAX_UPLOAD_BYTES = 5_000_000
MAX_LOG_ENTRIES = 2000
TOO_BIG = Phrase("That run is too large for the page. Open it in a notebook, with Run.load.")


def open_upload(name: str, in_base64: str, preferences: Preferences) -> Run:
    """Open a file that a visitor has sent, or raise a FileError that names it."""
    saved = SavedRun.from_text(decode(base64.b64decode(in_base64), name), name)
    if len(saved.entries) > MAX_LOG_ENTRIES:
        raise FileError(TOO_BIG)
    try:
        run = open_saved_run(saved, preferences)
        display.as_one_file(run)  # a run that cannot be drawn must fail now, and not on the page
    except (LookupError, AttributeError, TypeError) as error:
        cause = f"{type(error).__name__}: {error}"
        raise FileError(Phrase("{name} is damaged: {cause}", name=name, cause=cause)) from None
    return run


def open_saved_run(
    saved: SavedRun, preferences: Preferences, live_model: Model | str | None = None
) -> Run:
    """Load a run. If it needs something that this visitor may not have, it is for viewing only."""
    entry = preferences.menu.entries.get(saved.pattern)
    pattern = entry.pattern if entry else None
    is_menu_flow = isinstance(pattern, Flow) and _as_saved(pattern) == saved.options.get("flow")

    # A forbidden tool loses its mark as a built-in one, so that `Run.load` does not supply it.
    forbidden = _forbidden_tools(preferences, is_menu_flow)
    saved_tools = [
        tool | {"builtin": ""} if tool["builtin"] in forbidden else tool for tool in saved.tools
    ]
    needed = [tool["name"] for tool in saved_tools if tool["builtin"] not in builtin_tools()]
    allowed = {
        name: tool
        for name, tool in preferences.offered_tools.items()
        if builtin_name(tool) not in forbidden
    }

    model: Model | str = saved.model
    if saved.model not in ("recorded", "you"):
        model = live_model or preferences.model_for(is_example=False)
    run = Run.load(
        replace(saved, tools=saved_tools),
        [allowed[name] for name in needed if name in allowed],
        model,
        None if isinstance(pattern, Flow) else pattern,
        **unsaved_options(saved),
    )
    if preferences.guest:
        run.recipe.missing += _denied_to_guests(saved, entry, is_menu_flow)
    return run


def _forbidden_tools(preferences: Preferences, is_menu_flow: bool) -> set[str]:
    if not preferences.guest:
        # The run may be somebody's homework, so it reads files only if the owner ticked that tool.
        return {"read_file"} - set(preferences.tools or [])
    if is_menu_flow:
        return set(NOT_FOR_GUESTS)
    # `script` runs a flow's Python nodes, and would run any other code too.
    return {*NOT_FOR_GUESTS, "script"}


def _denied_to_guests(saved: SavedRun, entry: MenuEntry | None, is_menu_flow: bool) -> list[str]:
    """Name the limits that are too high for a guest, and the pattern if it runs code."""
    max_limits = entry.max_limits if entry else {}
    denied = [
        f"{name} ≤ {maximum}"
        for name, maximum in max_limits.items()
        if saved.options.get(name, 0) > maximum
    ]
    is_other_flow = saved.pattern.startswith(FLOW) and not is_menu_flow  # a flow is a program too
    if is_other_flow or (entry and entry.runs_code):
        denied.append(saved.pattern)
    return denied


def _as_saved(flow: Flow) -> object:
    """Return the flow as it would be after saving and loading, where tuples become lists."""
    return json.loads(json.dumps(flow.to_dict()))
