from agentkit import Ask
from agentkit.lessons import first
from agentkit.patterns.code_act import run_code
from agentkit.tools.interpreter import Interpreter


def one_script(task, tools):
    python = Interpreter(tools)
    reply = yield Ask(
        f"Reply with Python only, which prints the answer.\n{python.functions()}\n{task}"
    )
    ended = yield from run_code(python, reply.text)
    return ended.shown


def for_real(run):
    script = "<code>\nfor order in (7, 12):\n    refund(order, 5)\n</code>"
    return run.fork(first(run, "code").seq, script).finish()
