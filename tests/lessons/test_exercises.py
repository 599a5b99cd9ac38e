import ast
import re
from functools import cache
from random import Random

import pytest

from agentkit import Ask, Call, Run
from agentkit.host.language import in_language
from agentkit.lessons import check, failed_run, judge, writing
from agentkit.lessons.course import NOTEBOOKS
from agentkit.lessons.debugging import FAILURES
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
# The student makes one fixed thing, so there are no inputs to vary.
TAKE_NO_INPUT = {"dog_skill", "shop_team", "my_project", "reviewed_tools", "mend_the_memory"}
TAKE_NO_INPUT |= {"with_a_better_plan", "for_real", "without_the_attack"}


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


@pytest.mark.parametrize("name", OUR_CHECKS)
def test_the_solution_passes_as_a_student_sees_it_and_as_it_is_marked(name):
    work = work_from(name, solution_of(name))
    verdict = check(work)
    assert verdict, verdict
    for seed in range(4):
        rng = Random(seed)
        verdict = check(work, chance=rng)
        assert verdict, (seed, verdict)
        has_drawn = rng.getstate() != Random(seed).getstate()
        assert has_drawn == (name not in TAKE_NO_INPUT)


@pytest.mark.parametrize("name", MISTAKES)
def test_a_likely_mistake_is_named(name):
    right, wrong, complaint = MISTAKES[name]
    assert right in solution_of(name)
    mistaken = check(work_from(name, solution_of(name).replace(right, wrong)))
    assert not mistaken
    assert complaint in mistaken.text


@pytest.mark.parametrize("name", LESSON_OF)
def test_no_nonsense_passes_or_shows_the_checks_own_error(name):
    stub = next(each for each in exercises(LESSON_OF[name]) if f"check({name})" in each)
    assert check(work_from(name, stub)).outcome == "not begun"
    for body in [
        "print('banana')",
        "return 'banana'",
        "return True",
        "return []",
        "yield Ask('hi'); return 'banana'",
        "yield Call('search', 'lake'); return 'banana'",
        "return 'banana'; yield",
    ]:
        verdict = check(work_from(name, stub.replace("raise NotImplementedError", body)))
        assert verdict.outcome == "wrong", body
        assert "could not be used" not in verdict.text, (body, verdict.text)


def test_an_answer_that_is_learned_from_the_check_fails_when_it_is_marked():
    def countdown(n):
        yield from {3: [3, 2, 1], 0: []}[n]

    assert check(countdown)
    assert not check(countdown, Random(0))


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


def test_vary_asks_for_others_where_it_cannot_make_them_up():
    assert writing.vary([1], [[2]]) == [1]
    with pytest.raises(TypeError, match="a list of others"):
        writing.vary([1])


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
    assert "right event" in check_fork(name, lambda run: run.fork(failure.at, words)).text
    for event in run.events:
        is_elsewhere = event is not cause and not (event.reply and event.reply is cause.reply)
        if is_elsewhere and (event.reply or event.kind == "observation"):
            verdict = check_fork(name, lambda run, seq=event.seq: run.fork(seq, "Final Answer: 1"))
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

    verdict = check(work_from("my_pattern", solution_of("my_pattern")), Random(5))
    assert "it gets 8 right in 20 requests, and ReAct 6 in 20" in verdict.text
    assert "just as ReAct does" in project(react).text
    assert "it gets 0 right" in project(no_tools).text
    assert "it gets 0 right" in project(lister).text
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
    report = judge(no_tools, Scripted(lambda _: "Final Answer: I could not find it."), seed=7)
    assert [(arm, score.right, score.total) for arm, score in report.scores.items()] == [
        ("yours", 1, 4),
        ("react", 1, 4),
    ]
    assert "not in the documents" in repr(report)
    assert isinstance(report.failures[0].run, Run)
