"""What earlier releases' examples and lessons asked of "recorded", and today's do not.

Programs, older copies of the course and saved runs still ask it, so it is recorded too.
"""

from collections.abc import Iterator
from dataclasses import replace

from agentkit.core import Call, Reply
from agentkit.models import Scripted
from agentkit.models.scripted import Line
from agentkit.run import Run
from agentkit.run.examples import EXAMPLES, RETIRED, examples_of, find_example


def earlier_runs() -> Iterator[Run]:
    for example in RETIRED:
        yield from example.branches()
    yield EXAMPLES[0].start().finish().follow_up("How long does the crossing take?").finish()
    yield from replace(examples_of("flow:router")[1], what_if="42").branches()
    taller = "The Copper Tower is 100 metres tall."
    yield from replace(examples_of("plan_execute")[0], what_if=taller).branches()

    # The first release's two examples that wait for a person, with the replies that it logged.
    thought = "The task asks for a refund. First I need to look up order 7."
    refund = _logged(thought, Call("refund", {"order": 7, "amount": 40}, "call_1_1"))
    yield from _decided_today("hitl", "Refund 40 crowns for order 7.", [refund])
    thought = "I must use a tool to refund T102. That tool is refund_payment."
    refund = _logged(thought, Call("refund_payment", {"payment": "T102"}, "call_5_1"))
    replies: list[Line] = ['{"intent":"payment","risk":"medium"}', refund]
    yield from _decided_today("triage", "I was charged twice. Please refund T102.", replies)


def _logged(thought: str, call: Call) -> Reply:
    return Reply(calls=[call], echo={"reasoning_content": thought})


def _decided_today(pattern: str, task: str, replies: list[Line]) -> Iterator[Run]:
    example = find_example(pattern, task)
    assert example
    return example.decided(example.start(Scripted(replies)).finish().resume("recorded"))
