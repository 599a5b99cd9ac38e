"""A run's state is JSON. The log keeps only what each call changed in it."""

from copy import deepcopy

from agentkit.core import Json


def changes_between(before: Json, after: Json, path: tuple[str, ...] = ()) -> list[Json]:
    """List what differs. Each change has a `path`, and a `value` unless that key was removed."""
    changes: list[Json] = [{"path": [*path, key]} for key in before if key not in after]
    for key, value in after.items():
        if isinstance(value, dict) and isinstance(before.get(key), dict):
            changes += changes_between(before[key], value, (*path, key))
        elif key not in before or repr(before[key]) != repr(value):  # with ==, True would equal 1
            changes.append({"path": [*path, key], "value": value})
    return changes


def with_changes(state: Json, changes: list[Json]) -> Json:
    """Return a copy of the state with the changes applied."""
    state = deepcopy(state)
    for change in changes:
        *parents, key = change["path"]
        target = state
        for parent in parents:
            target = target.setdefault(parent, {})
        if "value" in change:
            target[key] = deepcopy(change["value"])
        else:
            target.pop(key, None)
    return state
