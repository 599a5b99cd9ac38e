"""Mark the teacher's own copy of the lesson first, before any hand-in.

This gives the parts and the points, so the checks never run outside the worker. It also finds a
lesson that cannot be marked fairly, before a whole class gets zeros for it.
"""

from collections.abc import Iterator

from agentkit.core.phrase import Phrase, join_phrases
from agentkit.host.textfiles import FileError
from agentkit.lessons.notebook_files import code_of, why_not_in_a_browser
from agentkit.marking.execution import Execution, Setup
from agentkit.marking.launchers import Sandbox
from agentkit.marking.lesson import Lesson
from agentkit.marking.messages import AS_IN_A_BROWSER
from agentkit.marking.records import ExerciseScheme
from agentkit.marking.written import Question, doubtful_cells

NOT_IN_THE_SANDBOX = Phrase(
    "{lesson} cannot be marked in the sandbox. {cause} Nothing was marked. To mark it all the "
    "same, give --no-sandbox, which runs the students' code on this computer with your rights."
)
FAILS = Phrase("Nothing was marked, because your own copy of {lesson} fails. {cause}")
WRONG_SOLUTION = Phrase(
    "Nothing was marked, because your own solution to {name} fails its check: {text}\n"
    "Correct the solution or the check."
)
NO_CHECK_LINE = Phrase(
    "{name} is not marked, because no line of the lesson begins with check({name})."
)
NO_ANSWER_LABEL = Phrase(
    "Cell {number} may ask for a written answer, but is not marked. If it should be, "
    'put a cell under it that begins with "**Your answer** (2 points):".'
)
ONLY_THESE_FILES = Phrase(
    "A notebook and its checks never get the solutions, and get only the files that they name in "
    "full. Here those are: {files}."
)


def refuse_unless_for_the_sandbox(lesson: Lesson) -> None:
    """Raise an error if the lesson itself says that it needs a process or a port."""
    if need := why_not_in_a_browser(lesson.versions[0]):
        cause = Phrase(AS_IN_A_BROWSER, cause=need)
        raise FileError(Phrase(NOT_IN_THE_SANDBOX, lesson=lesson.path.stem, cause=cause))


def rehearse(setup: Setup) -> Execution:
    """Run the lesson with its solutions, if it has any. Raise an error if it cannot be marked."""
    lesson = setup.lesson
    rehearsal = Execution(setup, [*code_of(lesson.versions[0]), lesson.solutions])
    if lesson.exercises:
        rehearsal.run()
    # If the solutions pass, then whatever else failed does no harm, as when a plot is not drawn.
    is_in_doubt = rehearsal.why_unfinished or _unproven(setup, rehearsal)
    if is_in_doubt and (reason := next(_reasons_to_refuse(setup, rehearsal), None)):
        raise FileError(join_phrases([reason, _describe_files(setup)], "\n"))
    return rehearsal


def describe_findings(setup: Setup, rehearsal: Execution) -> Iterator[Phrase]:
    """Say what will be marked, what will not, and what no solution has shown to be right."""
    lesson = setup.lesson
    marked: list[ExerciseScheme | Question] = [*rehearsal.loading.scheme, *lesson.questions]
    listing = ", ".join(f"{each.name} ({each.points:.4g})" for each in marked)
    yield Phrase("These are marked, with their points: {names}.", names=listing)
    for name in lesson.stubs_without_a_check():
        yield Phrase(NO_CHECK_LINE, name=name)
    for number in doubtful_cells(lesson.versions[0]):
        yield Phrase(NO_ANSWER_LABEL, number=number)
    if names := _unproven(setup, rehearsal):
        template = Phrase("You have no solution to {names}, so no right answer has been tried.")
        yield join_phrases([Phrase(template, names=", ".join(names)), _describe_files(setup)])
        for number, cell in rehearsal.cells.items():
            if cell.error:
                template = Phrase("Cell {number} of your own copy fails: {problem}")
                yield Phrase(template, number=number, problem=cell.error)


def _unproven(setup: Setup, rehearsal: Execution) -> list[str]:
    """Return the exercises that have no check, or that the teacher's copy does not pass."""
    outcomes: dict[str, set[object]] = {name: set() for name in setup.lesson.exercises}
    for (name, _), reply in rehearsal.parts.items():
        outcomes[name].add(reply.part and reply.part.outcome)
    return [name for name in outcomes if outcomes[name] != {"passed"}]


def _reasons_to_refuse(setup: Setup, rehearsal: Execution) -> Iterator[Phrase]:
    """Yield the reasons, the most basic first."""
    lesson = setup.lesson.path.stem
    for reply in [*rehearsal.parts.values(), rehearsal.loading, *rehearsal.cells.values()]:
        for obstacle in reply.obstacles:
            if obstacle.is_a_file:
                yield Phrase(FAILS, lesson=lesson, cause=obstacle.cause)
            elif isinstance(setup.launcher, Sandbox):
                yield Phrase(NOT_IN_THE_SANDBOX, lesson=lesson, cause=obstacle.cause)
    if rehearsal.why_unfinished:
        yield Phrase(FAILS, lesson=lesson, cause=rehearsal.why_unfinished)

    checked = {exercise.name for exercise in rehearsal.loading.scheme}
    for name in setup.lesson.exercises:
        if name not in checked:
            path = setup.files.checks_on_this_computer
            yield Phrase("{name} has no check in {path}.", name=name, path=path)
    solutions_cell = len(rehearsal.code)
    for (name, _), reply in rehearsal.parts.items():
        if solutions_cell in reply.defined_in and reply.part and reply.part.outcome == "wrong":
            yield Phrase(WRONG_SOLUTION, name=name, text=reply.part.text)


def _describe_files(setup: Setup) -> Phrase:
    names = sorted({file.partition("/")[0] for file in setup.files.names})
    return Phrase(ONLY_THESE_FILES, files=", ".join(names))
