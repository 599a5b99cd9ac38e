import ast
import re

import pytest

from agentkit import Ask, Call
from agentkit.lessons import check
from agentkit.lessons.checks import CHECKS
from tests.lessons.reading import LESSONS, cells, exercises, run_cell

# For each exercise, a slip that a student might make: a change to its solution, and what the
# check should then say.
SLIPS = {
    "plain_agent": ("in message.tool_calls:", "in message.tool_calls[:1]:", "needs its result"),
    "where_it_went_wrong": ("event.seq - 1", "event.seq", "it is event 1"),
    'first_and_last': ('list(history[1:])', 'list(history)', "it should keep ['0', '1']"),
    'dog_skill': ('with a dog.', 'with a dog, at 3 crowns.', 'always sent'),
    'recall_first': ('system_prompt=prompt', 'history=[]', 'lacks what was recalled'),
    'had_it_recalled': (' and event.tool == "recall"', '', 'and no other'),
    'search_again': ('if "No results" in found.text', 'if True', 'no need to ask'),
    'merge': ('earned.get(passage, 0) + ', '', 'earns twice'),
    'cafe_server': ('read_only_hint=True', 'read_only_hint=False', 'Mark it as read-only'),
    'night_shift': ('task, safe,', 'task, tools,', 'offered only count'),
    'until_two_agree': (', sample=number', '', 'its own `sample`'),
    'with_a_better_plan': ('Lighthouse height]', 'Lighthouse height]\\n#E3 = calculator[#E1]', 'still fails'),
    'shop_team': ('job="Pays refunds."', 'job="Pays up to 50."', 'Only refunds'),
    'never_told': ('} - told', '}', 'were never told'),
    'one_script': ('Interpreter(tools)', 'Interpreter([])', 'never reached the tool'),
    'for_real': ('(7, 12)', '(7,)', "it paid {'7': 5}"),
    'my_project': ('/ 2', '/ len(marks)', 'one must fail'),
    'reviewed_tools': ('each.name == "edit_file"', 'True', "not ['list_files']"),
    'contacts_only': ('raise ToolError(', 'return (', 'Raise ToolError'),
    'without_the_attack': ('"\\n".join(honest)', '""', 'Keep the honest'),
    "conversation": ("if rules:", "if True:", "leave the system message out"),
    "with_facts": ('"\\n".join', '" ".join', "a line of its own"),
    "to_feet": ("metres: float", "metres: int", "Hint it as a float"),
    "opening_hours": ("The days are: {', '.join(hours)}.", "", "list the days"),
    "call_tool": ("except Exception", "except ToolError", "An unknown tool should come back"),
    "read_action": ('rest.removesuffix("]")', 'rest.split("]")[0]', "The last ] ends it"),
    "agent_loop": ("range(max_steps)", "range(max_steps + 1)", "a fourth time"),
    "countdown": ("n > 0", "n >= 0", "but yielded [3, 2, 1, 0]"),
    "drive": ("steps.send(result)", "next(steps)", "should end in 'A+B+C'"),
    "look_then_answer": ("yield Ask", "Ask", "only a request"),
    "results_for": ("call.id", "call.tool", "its own result and id"),
    "one_round": ("reply.message, ", "", "its own turn"),
    "short_enough": ("1 <= words <= 10", "words <= 10", "An empty draft"),
    "revise": (', user(verdict["feedback"])', "", "never saw the critic's feedback"),
    "replan": ('!= "waiting"', '== "done"', "even if it failed"),
    "follow_plan": ("*results,", "*results[-1:],", "all the earlier results"),
    "in_groups": ("sorted({order for _, order in tasks})", "[1, 2] * bool(tasks)", "gaps"),
    "search_all": ('task.split(", ")])', 'task.split(", ")], limit=1)', "waited for the first"),
    "cancel_order": ("needs_approval=True, ", "", "nobody's approval"),
    "decide": ("while run.pending", "if run.pending", "more may come"),
    "memory_of": ("[::-1]", "", "Oldest first"),
    "what_if": (".finish()", "", "finish each fork"),
    "kitchen": ('"number"', '"integer"', "0.5 ounces should give 14"),
    "passes": (
        'python(f"{code}\\n{test}")\n    except ToolError',
        'exec(f"{code}\\n{test}", {})\n    except Exception',
        "outside the sandbox",
    ),
    "adding_machine": ("{{start.task}} = ", "6 * 7 = ", "should answer '1 + 1 = 2'"),
    "doorman": ('"contain"', '"=="', "For 'open please'"),
    "route": ('get(risk, "person")', 'get(risk, "person" if risk == "high" else "act")', "not safe"),
    "share_missed": ("len(routes)", "len(cases)", "high-risk messages only"),
    "is_looping": ("(event.tool, event.args)", "event.tool", "different arguments"),
    "only_allowed": ('texts.append(f"Error: {call.tool} is not allowed here.")', "pass", "a result too"),
    "read_stream": ("[:-1]", "", "cut off"),
    "not_yet_seen": ("id > int(header or 0)", 'str(id) > (header or "")', "A header is text"),
    "is_right": ("any(float(number) == expected for number in numbers)", "str(expected) in text", "whole"),
    "choose": ("scores[name][1]", "-scores[name][0]", "the cheapest"),
    "majority": ('answer.lower().strip(" .")', "answer", "Tidy each answer"),
    "vote": ("{opening} ", "", "Vary them"),
    "my_pattern": ("Question: {task}", "{__import__('time').time_ns()} {task}", "clocks"),
}  # fmt: skip
EXERCISES = [
    pytest.param(lesson, stub, id=f"{lesson.stem[:5]}-{name}")
    for lesson in LESSONS
    for stub in exercises(lesson)
    for name in re.findall(r"^check\((\w+)\)", stub, re.M)
]


def verdict_on(lesson, name, code):
    """As if pasted into the notebook: the lesson's own imports must be enough."""
    names = {}
    for cell in cells(lesson, "code"):
        for node in ast.parse(cell.source).body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                exec(ast.unparse(node), names)
    run_cell(re.sub(r"(?m)^(from|import) .*", "", code), names)
    return check(names[name])


@pytest.mark.parametrize(("lesson", "stub"), EXERCISES)
def test_the_check_passes_the_solution_and_fails_the_stub_and_a_slip(lesson, stub):
    name = re.search(r"^check\((\w+)\)", stub, re.M)[1]
    solution = (lesson.parent / "solutions" / f"{lesson.stem}.py").read_text("utf-8")
    assert verdict_on(lesson, name, solution), verdict_on(lesson, name, solution)
    assert verdict_on(lesson, name, stub).outcome == "not begun"
    right, wrong, complaint = SLIPS[name]
    assert right in solution
    slipped = verdict_on(lesson, name, solution.replace(right, wrong))
    assert not slipped
    assert complaint in slipped.text


def test_every_check_has_its_exercise():
    assert {each.id.partition("-")[2] for each in EXERCISES} == CHECKS.keys() == SLIPS.keys()


def test_a_crash_is_placed_and_a_renamed_function_is_noticed():
    def conversation(rules, question):
        return rules / 2

    assert "At `return rules / 2`: TypeError" in check(conversation).text
    assert "the name that the exercise gave it" in check(lambda: None).text


def test_another_right_answer_passes_and_an_endless_loop_is_ended():
    def look_then_answer(task, tools):
        found = yield Call("search", {"query": task, "num_results": 1})
        return (yield Ask(f"{task} {found}")).text

    def decide(run):
        while run.pending:
            pass

    assert check(look_then_answer)
    assert "still waiting" in check(decide).text
