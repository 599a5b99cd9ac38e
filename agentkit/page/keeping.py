"""Open a run from elsewhere. It gets only what this visitor could have chosen on the page."""

import base64
import json
from dataclasses import replace

from agentkit import run_views
from agentkit.core import Json
from agentkit.examples import find_example
from agentkit.flows import Flow
from agentkit.page.menu import NOT_FOR_STUDENTS
from agentkit.page.preferences import Preferences
from agentkit.recipe import FLOW
from agentkit.run import Run
from agentkit.storage.saved_run import SavedRun
from agentkit.textfiles import FileError, decode
from agentkit.toolsets import builtin_tools

MOST_BYTES = 5_000_000
TOO_BIG = "That file is over 5 MB. Open it in a notebook, with Run.load."


def uploaded(name: str, in_base64: str, preferences: Preferences) -> Run:
    saved = SavedRun.from_text(decode(base64.b64decode(in_base64), name), name)
    try:
        run = opened(saved, preferences)
        run_views.as_one_file(run)  # whatever cannot be drawn must show now, and not on the page
    except (LookupError, AttributeError, TypeError) as error:
        raise FileError(f"{name} is damaged: {type(error).__name__}: {error}") from None
    return run


def opened(saved: SavedRun, preferences: Preferences) -> Run:
    entry, offered = preferences.menu.entries.get(saved.pattern), preferences.offered_tools
    barred = NOT_FOR_STUDENTS if preferences.seat else ()
    usable = builtin_tools().keys() - barred
    tools = [tool | {"builtin": ""} if tool["builtin"] in barred else tool for tool in saved.tools]
    others = [tool["name"] for tool in tools if tool["builtin"] not in usable]
    example = find_example(saved.pattern, saved.task)  # its critic, say, is not in the file
    known = example.options if example else {}
    run = Run.load(
        replace(saved, tools=tools),
        [offered[name] for name in others if name in offered],
        saved.model if saved.model in ("recorded", "you") else preferences.model_for(False),
        entry.pattern if entry and not isinstance(entry.pattern, Flow) else None,
        **{name: known[name] for name in saved.unsaved_options if name in known},
    )
    flow = entry.pattern.to_dict() if entry and isinstance(entry.pattern, Flow) else None
    if preferences.seat and saved.pattern.startswith(FLOW) and not _same(flow, saved.options):
        run.recipe.missing.append(saved.pattern)  # a flow is a program
    return run


def _same(flow: Json | None, options: Json) -> bool:
    return flow is not None and json.loads(json.dumps(flow)) == options.get("flow")
