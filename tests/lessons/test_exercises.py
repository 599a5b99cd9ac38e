import ast
import re
from functools import cache
from random import Random

import pytest

from agentkit import Ask, Call, Run
from agentkit.core.phrase import Phrase
from agentkit.host.language import in_language
from agentkit.lessons import check, failed_run, judge
from agentkit.lessons.checking import apply_part
from agentkit.lessons.course import NOTEBOOKS
from agentkit.lessons.debugging import FAILURES, FINDS_IT
from agentkit.lessons.folder import load_checks
from agentkit.lessons.project.tasks import draw_tasks
from agentkit.lessons.writing import CHECKS
from agentkit.models import Scripted
from agentkit.patterns import no_tools, plan_execute, plan_execute_replan, react, reflection
from tests.lessons.mistakes import MISTAKES
from tests.lessons.reading import LESSONS, cells, exercises, run_cell

pytestmark = pytest.mark.usefixtures("in_the_course")
load_checks(NOTEBOOKS / "checks")
OUR_CHECKS = sorted(CHECKS)  # Other tests may register more.
OUR_FAILURES = list(FAILURES)
LESSON_OF = {
    name: lesson
    for lesson in reversed(LESSONS)
    for stub in exercises(lesson)
    for name in re.findall(r"^check\((\w+)\)", stub, re.M)
}
# These mistakes spoil every part of the answer.
EARN_NOTHING = {"look_then_answer"}
START_A_SERVER = {"ask_the_service", "plain_agent"}  # Each part needs requests to reach it.


@cache
def imports_of(lesson):
    """Return the names that a lesson imports."""
    trees = (ast.parse(cell.source) for cell in cells(lesson, "code"))
    nodes = (node for tree in trees for node in tree.body)
    imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    names = {}
    exec(ast.unparse(ast.Module(imports, [])), names)
    return names


def solution_of(name):
    return (LESSONS[0].parent / "solutions" / f"{LESSON_OF[name].stem}.py").read_text("utf-8")


def work_from(name, code):
    """Run the code as if it were pasted into the lesson, whose own imports must be enough."""
    names = {"Ask": Ask, "Call": Call} if "banana" in code else {}
    names |= imports_of(LESSON_OF[name])
    code = re.sub(r"(?m)^(from|import|check\().*", "", code)  # Each test calls `check` itself.
    run_cell(code, names)
    return names[name]


def test_every_check_has_its_exercise_and_its_mistake():
    assert sorted(LESSON_OF) == OUR_CHECKS
    assert sorted(MISTAKES.keys() | OUR_FAILURES) == OUR_CHECKS


def points_of(name):
    return sum(part.points for part in CHECKS[name].parts)


def passed_parts(verdict):
    return [name for name, part in verdict.parts if part]


def test_every_part_says_what_it_expects_and_has_whole_points():
    for name in OUR_CHECKS:
        for part in CHECKS[name].parts:
            assert isinstance(part.name, Phrase) and part.name.endswith("."), name
            assert part.points in range(1, 6), name
    assert {points_of(name) for name in OUR_FAILURES} == {2}
    assert max(OUR_CHECKS, key=points_of) == "my_pattern"


@pytest.mark.parametrize("name", OUR_CHECKS)
def test_the_solution_passes_with_another_seed_than_the_lessons_use(name):
    verdict = check(work_from(name, solution_of(name)), Random(1))
    assert verdict, verdict


@pytest.mark.parametrize("name", MISTAKES)
def test_a_likely_mistake_is_named_and_earns_some_of_the_points(name):
    right, wrong, complaint = MISTAKES[name]
    assert right in solution_of(name)
    mistaken = check(work_from(name, solution_of(name).replace(right, wrong)))
    assert not mistaken
    assert complaint in mistaken.text
    with in_language("zh"):
        assert not re.search(r"should be|The parts|[✓✗] It ", repr(mistaken))
    can_earn = len(mistaken.parts) > 1 and name not in EARN_NOTHING
    assert bool(passed_parts(mistaken)) == can_earn


@pytest.mark.parametrize("name", LESSON_OF)
def test_no_trivial_answer_earns_a_part_or_shows_the_checks_own_error(name):
    stub = next(each for each in exercises(LESSON_OF[name]) if f"check({name})" in each)
    untouched = check(work_from(name, stub))
    assert {part.outcome for _, part in untouched.parts} == {"not begun"}
    inputs = re.findall(r"(?:^|, )(\w+)", re.search(rf"def {name}\((.*)\)", stub)[1])
    bodies = ["print('banana')", *(f"return {each}" for each in ["True", *inputs])]
    # The debugging exercises share one check, and a server takes long to start for each answer.
    if name not in {*OUR_FAILURES, *START_A_SERVER} - {"mend_the_trip"}:
        bodies += [f"return {each}" for each in ("'banana'", "''", "[]", "{}", "False", "0")]
        bodies += [f"return {each}; yield" for each in ("'banana'", "''", "None", *inputs[:1])]
        bodies += [
            "yield Ask('hi'); return 'banana'",
            "yield Call('search', 'lake'); return 'banana'",
        ]
    for body in bodies:
        verdict = check(work_from(name, stub.replace("raise NotImplementedError", body)))
        assert verdict.outcome == "wrong", body
        for _, part in verdict.parts:
            assert not part, (body, verdict)
            assert "could not go on" not in part.text, (body, part.text)


def test_an_answer_that_is_learned_from_the_check_fails():
    def countdown(n):
        yield from {3: [3, 2, 1]}.get(n, [])

    def mend_the_count(run):
        return run.fork(1, 'Action: calculator(expression="12")')

    assert passed_parts(check(countdown)) == []
    assert passed_parts(check(mend_the_count)) == [FINDS_IT]


@pytest.mark.parametrize(
    ("right", "wrong", "hint"),
    [
        ('{"query": task}', "task", 'Call("search", {"query": ...})'),
        ('"query"', '"q"', 'Call("search", {"query": ...})'),
        ('"search"', '"Search"', "no tool named Search"),
        ("return reply.text", "return reply", "whole Reply. Return its `.text`"),
        ("return reply.text", "return found", "whole Result. Return its `.text`"),
        ("return reply.text", "print(reply.text)", "End it with `return text`"),
        ('{task}")', '{task}", "recorded")', "The model is given to the Run"),
        ("return reply.text", "return reply.strip()", "use its `.text`"),
        ("look_then_answer(task, tools)", "look_then_answer(task)", "(task, tools"),
    ],
)
def test_each_likely_mistake_in_a_first_pattern_gets_its_hint(right, wrong, hint):
    mistaken = solution_of("look_then_answer").replace(right, wrong)
    verdict = check(work_from("look_then_answer", mistaken))
    assert not verdict
    assert hint in verdict.text


@pytest.mark.parametrize(
    ("name", "right", "other", "expected"),
    [
        ("mend_the_price", '"dog"', '"dog night cost"', "does all"),
        ("mend_the_euros", '"crown"', '"Crowns"', "does all"),
        ("dog_skill", "For someone who travels with a dog.", "...", "say when to load it"),
        ("dog_skill", "\nname", "\n    name", "Remove the spaces"),
        ("mend_the_fare", "fork(2", "fork(1", "cannot be changed"),
        (
            "mend_the_workers",
            'tower\'s height.", "order": 1',
            'tower\'s height.", "order": 0',
            "still",
        ),
        ("search_all", '"\\n".join(results)', "results", "should return a str"),
        ("call_tool", "{error!r}", "...", "own words"),
        ("conversation", "[user(question)]", "user(question)", "should be a list"),
        ("chat", "lesson_tools(), model", 'lesson_tools(), "recorded"', "and not MODEL"),
        ("chat", "questions[1:]", "questions", "more often"),
        ("my_pattern", "answer is None or ", "", "when the steps run out"),
        ("my_pattern", '"I do not know."', 'answer.text + "!" if answer else "?"', "not yet ahead"),
    ],
)
def test_what_a_beginner_writes_is_judged_correctly(name, right, other, expected):
    assert right in solution_of(name)
    assert expected in check(work_from(name, solution_of(name).replace(right, other))).text


def test_a_crash_is_placed_and_a_changed_name_or_signature_is_noticed():
    def conversation(rules, question):
        return rules / 2

    def countdown():
        yield 1

    def drive(steps, answer):
        raise SystemExit

    assert "At `return rules / 2`: TypeError" in check(conversation).text
    assert "Keep the parameters" in check(countdown).text
    assert "SystemExit" in check(drive).text
    assert "the name that the exercise gave it" in check(lambda: None).text


def test_another_right_answer_passes_with_its_run_and_an_endless_loop_is_ended():
    def look_then_answer(task, tools):
        found = yield Call("search", {"query": task, "num_results": 1})
        return (yield Ask(f"{task} {found}")).text

    def decide(run):
        while run.pending:
            pass

    assert check(look_then_answer)
    assert "62 metres" in check(look_then_answer)._repr_html_()
    assert "still waiting" in check(decide).text


def check_fork(name, change):
    def work(run):
        return change(run)

    work.__name__ = name
    return check(work)


@pytest.mark.parametrize("name", OUR_FAILURES)
def test_a_failed_run_has_failed_and_only_its_cause_fixes_it(name):
    failure = FAILURES[name]()
    run = failure.run.finish()
    assert not failure.is_mended(run)
    assert {reply.source for reply in run.log.replies} == {"scripted"}
    cause = run.events[failure.at - 1]
    words = cause.text if cause.kind == "observation" else cause.reply.text or "Action: nothing[]"
    unchanged = check_fork(name, lambda run: run.fork(failure.at, words))
    assert "right event" in unchanged.text
    assert passed_parts(unchanged) == [FINDS_IT]
    finding = CHECKS[name].parts[0]
    for event in run.events:
        is_elsewhere = event is not cause and not (event.reply and event.reply is cause.reply)
        if is_elsewhere and (event.reply or event.kind == "observation"):
            verdict = apply_part(
                finding, lambda run, seq=event.seq: run.fork(seq, "Final Answer: 1"), 0
            )
            assert re.search("Nothing was wrong|had been made", verdict.text), event


@pytest.mark.parametrize(
    ("change", "hint"),
    [
        (lambda run: 5, "should return a fork"),
        (lambda run: run, "should return a fork"),
        (lambda run: run.rewind(4), "exactly one event"),
        (lambda run: run.fork(3, "14").finish().fork(6, "42"), "exactly one event"),
        (lambda run: run.fork(3, "It costs 39."), "event 3 says. Nothing was wrong there"),
        (lambda run: run.fork(6, "42"), "event 6 says. By then"),
        (lambda run: run.fork(5, "Final Answer: 46 crowns"), "ends the run"),
        (lambda run: run.fork(5, "Action: calculator[1]", Scripted(["Final Answer: 46"])), "still"),
        (lambda run: run.fork(4, "Action: calculator[14 + 14 + 14]"), "does all that was asked"),
        (lambda run: run.fork(11, "x"), "[10, 11] came from one reply"),
        (lambda run: run.fork(5, {"a": 1}), "Put it in quotes"),
        (lambda run: run.fork(99, "x"), "no event 99"),
    ],
)
def test_a_fork_is_judged_by_where_it_is_and_what_follows(change, hint):
    verdict = check_fork("mend_the_trip", change)
    assert hint in verdict.text
    with in_language("zh"):
        assert not re.search("[a-z]+ [a-z]+ [a-z]+", repr(verdict))


def test_an_unknown_failed_run_is_named():
    with pytest.raises(ValueError, match="no debugging exercise named 'x'"):
        failed_run("x")


def project(inner):
    def my_pattern(task, tools):
        """Mine."""
        return (yield from inner(task, tools))

    return check(my_pattern)


def test_the_project_is_compared_with_react():
    def lister(task, tools):
        yield Ask(task)
        return " ".join(map(str, range(20_000)))

    verdict = check(work_from("my_pattern", solution_of("my_pattern")))
    assert "it gets 8 right in 20 requests, and ReAct 6 in 20" in verdict.text
    for pattern, complaint in [
        (react, "just as ReAct does"),
        (no_tools, "it gets 0 right"),
        (lister, "it gets 0 right"),
    ]:
        verdict = project(pattern)
        assert complaint in verdict.text
        assert passed_parts(verdict) == []
    for pattern in (reflection, plan_execute, plan_execute_replan):
        assert project(pattern), pattern


def test_each_seed_draws_other_tasks_which_the_real_tools_can_solve():
    questions = set()
    for seed in range(30):
        tasks, tools = draw_tasks(seed, 3)
        questions |= {task.question for task in tasks}
        by_name = {tool.name: tool for tool in tools}
        for task in tasks:
            assert all(shows in by_name[call.tool](**call.args) for call, shows in task.steps)
    assert len(questions) > 340


def test_judge_reports_both_patterns_by_kind():
    model = Scripted(lambda _: "Final Answer: I could not find it.")
    assert judge(no_tools, model, trials=2).scores["yours"].total == 8
    report = judge(no_tools, model, seed=7)
    assert [(arm, score.right, score.total) for arm, score in report.scores.items()] == [
        ("yours", 1, 4),
        ("react", 1, 4),
    ]
    assert "not in the documents" in repr(report)
    assert isinstance(report.failures[0].run, Run)
