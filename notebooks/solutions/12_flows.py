"""Solutions. 12. Flows: who chooses the next step?"""

from agentkit.flows import Flow


def adding_machine():
    start = {"id": "start", "type": "var", "config": {"task": ""}}
    call = {"name": "calculator", "args": {"expression": "{{start.task}}"}}
    work = {"id": "work", "type": "tool", "config": call}
    end = {"id": "end", "type": "var", "config": "{{start.task}} = {{work.text}}"}
    return Flow([start, work, end], [["start", "work"], ["work", "end"]])


def doorman():
    start = {"id": "start", "type": "var", "config": {"task": ""}}
    test = {"vars": ["{{start.task}}", "contain", "please"], "true_goto": "in", "false_goto": "out"}
    nodes = [
        start,
        {"id": "polite", "type": "selector", "config": test},
        {"id": "in", "type": "var", "config": "Come in."},
        {"id": "out", "type": "var", "config": "Say please."},
    ]
    return Flow(nodes, [["start", "polite"]])


def mend_the_road(run):
    return run.fork(3, '{"kind": "sum"}')
