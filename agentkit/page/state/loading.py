"""Open a run from elsewhere. It gets only what this visitor could have chosen on the page."""

import base64
import json
from dataclasses import replace

from agentkit.core import Model
from agentkit.flows import Flow
from agentkit.host.textfiles import FileError, decode
from agentkit.page.state.menu import NOT_FOR_STUDENTS
from agentkit.page.state.preferences import Preferences
from agentkit.run import Run, showing
from agentkit.run.examples import unsaved_options
from agentkit.run.recipe import FLOW
from agentkit.storage.saved_run import SavedRun
from agentkit.toolsets import builtin_name, builtin_tools

MAX_UPLOAD_BYTES, MAX_LOG_ENTRIES = 5_000_000, 2000
TOO_BIG = "That run is too large for the page. Open it in a notebook, with Run.load."


def open_upload(name: str, in_base64: str, preferences: Preferences) -> Run:
    saved = SavedRun.from_text(decode(base64.b64decode(in_base64), name), name)
    if len(saved.entries) > MAX_LOG_ENTRIES:
        raise FileError(TOO_BIG)
    try:
        run = open_saved_run(saved, preferences)
        showing.as_one_file(run)  # whatever cannot be drawn must show now, and not on the page
    except (LookupError, AttributeError, TypeError) as error:
        raise FileError(f"{name} is damaged: {type(error).__name__}: {error}") from None
    return run


def open_saved_run(
    saved: SavedRun, preferences: Preferences, live: Model | str | None = None
) -> Run:
    entry = preferences.menu.entries.get(saved.pattern)
    pattern = entry.pattern if entry else None
    is_our_flow = isinstance(pattern, Flow) and _as_saved(pattern) == saved.options.get("flow")
    barred = _barred(preferences, is_our_flow)
    tools = [tool | {"builtin": ""} if tool["builtin"] in barred else tool for tool in saved.tools]
    others = [tool["name"] for tool in tools if tool["builtin"] not in builtin_tools()]
    offered = {n: t for n, t in preferences.offered_tools.items() if builtin_name(t) not in barred}
    run = Run.load(
        replace(saved, tools=tools),
        [offered[name] for name in others if name in offered],
        saved.model if saved.model in ("recorded", "you") else live or preferences.model_for(False),
        None if isinstance(pattern, Flow) else pattern,
        **unsaved_options(saved),
    )
    if preferences.student:
        max_limits = entry.max_limits if entry else {}
        run.recipe.missing += [
            f"{n} ≤ {most}" for n, most in max_limits.items() if saved.options.get(n, 0) > most
        ]
        if (saved.pattern.startswith(FLOW) and not is_our_flow) or (entry and entry.runs_code):
            run.recipe.missing.append(saved.pattern)  # a flow is a program too
    return run


def _barred(preferences: Preferences, is_our_flow: bool) -> set[str]:
    if preferences.student:  # `script` runs a flow's Python nodes, and would run any other code too
        return {*NOT_FOR_STUDENTS, *["script"] * (not is_our_flow)}
    return {"read_file"} - set(preferences.tools or [])  # the file may be somebody's homework


def _as_saved(flow: Flow) -> object:
    return json.loads(json.dumps(flow.to_dict()))
