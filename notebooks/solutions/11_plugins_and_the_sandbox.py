"""Solutions. 11. Plugins and the sandbox"""

from agentkit import ToolError
from agentkit.tools import Plugin, python


def kitchen():
    to_grams = {
        "description": "Convert ounces to grams.",
        "script": "round(ounces * 28.35)",
        "parameters": {"ounces": "number"},
    }
    return Plugin.from_dict({"name": "kitchen", "tools": {"to_grams": to_grams}})


def passes(code, test):
    try:
        python(f"{code}\n{test}")
    except ToolError:
        return False
    return True


def mend_the_boxes(run):
    return run.fork(1, 'Action: python(code="sum(range(1, 11))")')
