"""The audit of a node's tool calls: what was requested, who decided, and what the result was."""

from sqlalchemy import Connection

from agentkit.core import Event, Json
from agentkit.core.events import Place
from agentkit.core.log import Log
from agentkit.sessions.run_logs import entry_rows
from agentkit.sessions.tree import Node
from agentkit.storage.notes import normalise_note

_EMPTY_COLUMNS = dict.fromkeys(
    ["result", "error", "seconds", "started_at", "approved_by", "rejected_by", "reason"]
)


def audit(db: Connection, node: Node) -> list[Json]:
    """Return one row for each attempt, so that a call that was started twice has two rows."""
    log = Log()  # adding an approval to a log gives it its id
    attempts: list[Json] = []
    latest_attempts: dict[Place, Json] = {}
    for row in entry_rows(db, node):
        entry = log.add(_as_event(row["entry"]))
        attempt = latest_attempts.get(entry.place)
        if _is_a_call(entry):
            attempt = _first_attempt(entry)
            attempts.append(attempt)
        elif attempt is None:
            continue
        elif attempt["status"] == "started" and entry.kind in ("approval", "started"):
            # The last attempt never got a result, and the call is being tried again.
            attempt["status"] = "unknown"
            attempt = attempt | {"attempt": attempt["attempt"] + 1} | _EMPTY_COLUMNS
            attempts.append(attempt)
        attempt.update(_columns_from(entry, row["at"], attempt["status"]))
        latest_attempts[entry.place] = attempt
    return attempts


def _as_event(stored: Json) -> Event:
    place = Place(stored["scope"], stored["position"])
    return normalise_note(Event(stored["kind"], place, stored["fields"], stored["fingerprint"]))


def _is_a_call(entry: Event) -> bool:
    """Tell a real call from a pattern's note of the same kind, whose fingerprint is its kind."""
    return entry.kind == "action" and entry.fingerprint != "action"


def _first_attempt(action: Event) -> Json:
    return {
        "id": action.id,
        "tool": action.tool,
        "requested_args": action.args,
        "args": action.args,
        "attempt": 1,
        "status": "requested",
        **_EMPTY_COLUMNS,
    }


def _columns_from(entry: Event, logged_at: float, status: str) -> Json:
    """Return the columns that this entry changes in an attempt that has this status."""
    match entry.kind:
        case "approval":
            return {"status": "waiting", "id": entry.id, "reason": entry.reason}
        case "decision" if entry.approved:
            return {
                "status": "approved",
                "args": entry.args,
                "approved_by": entry.by,
                "reason": None,
            }
        case "decision":
            return {"status": "rejected", "rejected_by": entry.by, "reason": entry.reason}
        case "started":  # if no observation follows, the call's outcome is unknown
            return {"status": "started", "started_at": logged_at}
        case "observation":
            return {
                "status": status if status == "rejected" else _final_status(entry),
                "result": entry.text,
                "error": entry.error,
                "seconds": entry.seconds,
            }
    return {}


def _final_status(observation: Event) -> str:
    if observation.fields.get("outcome_unknown"):
        return "unknown"
    return "failed" if observation.error else "done"
