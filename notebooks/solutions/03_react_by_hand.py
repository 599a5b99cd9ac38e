"""Solutions. 3. ReAct by hand"""


def read_action(text):
    for line in text.splitlines():
        if line.startswith("Action: "):
            name, _, rest = line.removeprefix("Action: ").partition("[")
            return name, rest.removesuffix("]")
    return None


def agent_loop(model, run_tool, max_steps):
    notes = []
    for _ in range(max_steps):
        name, argument = model(notes)
        if name == "finish":
            return argument
        notes.append(run_tool(name, argument))
    return None
