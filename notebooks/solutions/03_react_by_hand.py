"""Solutions. 3. ReAct by hand"""

from agentkit import assistant, system, user
from agentkit.lessons import ask
from agentkit.parsing import parse_step
from agentkit.patterns.react import STOP, react_prompt
from agentkit.toolsets import lesson_tools


def read_action(text):
    for line in text.splitlines():
        if line.startswith("Action: "):
            name, _, rest = line.removeprefix("Action: ").partition("[")
            return name, rest.removesuffix("]")
    return None


def diligent_agent(task, model):
    tools = lesson_tools()
    by_name = {tool.name: tool for tool in tools}
    messages = [system(react_prompt(tools, task)), user(task)]
    has_acted = False
    for _ in range(8):
        step = parse_step(ask(messages, model, actions=tools, stop=STOP).text)
        if step.answer is None:
            has_acted = True
            result = by_name[step.tool](**step.args)
            messages += [assistant(step.text), user(f"Observation: {result}")]
        elif has_acted:
            return step.answer
        else:
            messages += [assistant(step.text), user("Use a tool first.")]
    return None


def mend_the_birthday(run):
    return run.fork(5, 'Action: search(query="Ida Renn")')
