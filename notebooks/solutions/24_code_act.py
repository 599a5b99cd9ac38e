"""Solutions. 24. CodeAct: actions as Python"""

from agentkit import Ask
from agentkit.lessons import first
from agentkit.patterns.code_act import run_code
from agentkit.tools.interpreter import Interpreter


def one_script(task, tools):
    python = Interpreter(tools)
    reply = yield Ask(
        f"Reply with Python only, which prints the answer.\n{python.functions()}\n{task}"
    )
    code = "\n".join(line for line in reply.text.splitlines() if not line.startswith("`"))
    ended = yield from run_code(python, code)
    return ended.shown


def for_real(run):
    script = "<code>\nfor order in (7, 12):\n    refund(order, 5)\n</code>"
    return run.fork(first(run, "code").seq, script).finish()


def mend_the_script(run):
    return run.fork(3, "<code>odd = [day for day in days if day % 2 == 1]</code>")
