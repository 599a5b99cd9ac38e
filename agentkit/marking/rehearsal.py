"""Mark the teacher's own copy of the lesson first, before any hand-in.

This gives the parts and the points, so the checks never run outside the worker. It also finds a
lesson that cannot be marked fairly, before a whole class gets zeros for it.
"""

from collections.abc import Iterable

from agentkit.core.phrase import Phrase
from agentkit.host.textfiles import FileError
from agentkit.lessons.notebook_files import code_of, why_not_in_a_browser
from agentkit.marking.execution import Execution, Setup, is_on_this_computer
from agentkit.marking.lesson import Lesson
from agentkit.marking.messages import AS_IN_A_BROWSER, Lack

NOT_IN_THE_SANDBOX = Phrase(
    "{lesson} cannot be marked in the sandbox. {cause} Nothing was marked. To mark it all the "
    "same, give --no-sandbox, which runs the students' code on this computer with your rights."
)
WRONG_SOLUTION = Phrase(
    "Nothing was marked, because your own solution to {name} fails its check: {text}\n"
    "Correct the solution or the check. If it passes in your notebook, then it may need a file "
    "that the lesson does not name, since a notebook gets only these: {files}"
)


def refuse_unless_for_the_sandbox(lesson: Lesson) -> None:
    """Raise an error if the lesson itself says that it needs a process or a port."""
    if cause := why_not_in_a_browser(lesson.versions[0]):
        raise _not_in_the_sandbox(lesson, Phrase(AS_IN_A_BROWSER, cause=cause))


def rehearse(setup: Setup) -> Execution:
    """Run the lesson with its solutions, if it has any. Raise an error if it cannot be marked."""
    lesson = setup.lesson
    rehearsal = Execution(setup, [*code_of(lesson.versions[0]), lesson.solutions])
    if not lesson.exercises:
        return rehearsal
    rehearsal.run()

    passed = [reply.part and reply.part.outcome == "passed" for reply in rehearsal.parts.values()]
    # What the sandbox lacks does no harm if the solutions pass without it, as with a plot.
    if rehearsal.why_unfinished or not all(passed):
        for lack in _lacks_of(rehearsal):
            raise _not_in_the_sandbox(lesson, lack.cause)
    if rehearsal.why_unfinished:
        template = Phrase("Nothing was marked, because your own copy of {lesson} fails. {cause}")
        cause = rehearsal.why_unfinished
        raise FileError(Phrase(template, lesson=lesson.path.stem, cause=cause))
    _require_checks(setup, rehearsal)
    _require_right_solutions(setup, rehearsal)
    return rehearsal


def _lacks_of(rehearsal: Execution) -> Iterable[Lack]:
    replies = [*rehearsal.parts.values(), rehearsal.loading, *rehearsal.cells.values()]
    return filter(is_on_this_computer, (lack for reply in replies for lack in reply.lacks))


def _not_in_the_sandbox(lesson: Lesson, cause: object) -> FileError:
    return FileError(Phrase(NOT_IN_THE_SANDBOX, lesson=lesson.path.stem, cause=cause))


def _require_checks(setup: Setup, rehearsal: Execution) -> None:
    checked = {exercise.name for exercise in rehearsal.loading.scheme}
    for name in setup.lesson.exercises:
        if name not in checked:
            path = setup.files.checks_on_this_computer
            raise FileError(Phrase("{name} has no check in {path}.", name=name, path=path))


def _require_right_solutions(setup: Setup, rehearsal: Execution) -> None:
    solutions_cell = len(rehearsal.code)
    for (name, _), reply in rehearsal.parts.items():
        is_a_solution = solutions_cell in reply.defined_in
        if is_a_solution and reply.part and reply.part.outcome == "wrong":
            names = sorted({file.partition("/")[0] for file in setup.files.names})
            files = ", ".join(names)
            text = reply.part.text
            raise FileError(Phrase(WRONG_SOLUTION, name=name, text=text, files=files))
