"""A node's tool calls: what was asked, who decided on it, what ran, and what came of it."""

from sqlalchemy import Connection

from agentkit.core import Event, Json
from agentkit.core.events import Place
from agentkit.core.log import Log
from agentkit.sessions.run_logs import entry_rows
from agentkit.sessions.tree import Node
from agentkit.storage.notes import fitted

_EMPTY_COLUMNS = dict.fromkeys(
    ["result", "error", "seconds", "started_at", "approved_by", "rejected_by", "reason"]
)


def audit(db: Connection, node: Node) -> list[Json]:
    """One row for each attempt, so a call that was started twice has two."""
    log, attempts, latest = Log(), [], dict[Place, Json]()
    for row in entry_rows(db, node):
        item = row["entry"]
        place = Place(item["scope"], item["position"])
        stored = Event(item["kind"], place, item["fields"], item["fingerprint"])
        entry = log.add(fitted(stored))  # which numbers the questions
        before = latest.get(place)
        if entry.kind == "action" and entry.fingerprint != "action":  # else a pattern's note
            attempt = {"id": entry.id, "tool": entry.tool, "requested_args": entry.args}
            attempt |= {"args": entry.args, "attempt": 1, "status": "requested"} | _EMPTY_COLUMNS
        elif before and before["status"] == "started" and entry.kind in ("approval", "started"):
            before["status"] = "unknown"
            attempt = before | {"attempt": before["attempt"] + 1} | _EMPTY_COLUMNS
        elif before:
            attempt = before
        else:
            continue
        if attempt is not before:
            attempts.append(attempt)
            latest[place] = attempt
        attempt |= _columns_from(entry, row["at"], attempt["status"])
    return attempts


def _columns_from(entry: Event, at: float, status: str) -> Json:
    match entry.kind:
        case "approval":
            return {"id": entry.id, "status": "waiting", "reason": entry.reason}
        case "decision" if entry.approved:
            consent = {"args": entry.args, "approved_by": entry.by, "reason": None}
            return {"status": "approved"} | consent
        case "decision":
            return {"status": "rejected", "rejected_by": entry.by, "reason": entry.reason}
        case "started":  # if it stays so, its outcome is unknown
            return {"status": "started", "started_at": at}
        case "observation":
            outcome = {"result": entry.text, "error": entry.error, "seconds": entry.seconds}
            return outcome | {"status": status if status == "rejected" else _final_status(entry)}
    return {}


def _final_status(observation: Event) -> str:
    if observation.fields.get("outcome_unknown"):
        return "unknown"
    return "failed" if observation.error else "done"
