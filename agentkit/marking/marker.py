"""Mark the hand-ins, a few at a time, each in a worker of its own."""

import hashlib
import os
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import astuple
from pathlib import Path

from agentkit.core import Phrase
from agentkit.marking.execution import Execution, Setup
from agentkit.marking.hand_ins.submissions import Submission
from agentkit.marking.judging import judge
from agentkit.marking.lesson import describe_wrong_lesson
from agentkit.marking.records import Result, Words
from agentkit.marking.rehearsal import describe_findings, rehearse
from agentkit.storage.replies import digest

MAX_AT_ONCE = 4


class Marker:
    def __init__(self, setup: Setup) -> None:
        """Try the teacher's own copy of the lesson. Raise an error if that cannot be marked."""
        self._setup = setup
        self._rehearsal = rehearse(setup)
        self.scheme = self._rehearsal.loading.scheme
        self.findings = list(describe_findings(setup, self._rehearsal))
        options = [type(setup.launcher).__name__, astuple(setup.limits), setup.seed]
        files = [setup.files.public, setup.files.private, _digest_of_agentkit()]
        self._conditions = digest([options, files, self._rehearsal.code])

    def fingerprint(self, submission: Submission) -> str:
        """Return a digest of all that a result depends on. An equal one need not be made again."""
        return digest([self._conditions, submission.code, submission.problem])

    def mark_all(
        self, submissions: Sequence[Submission]
    ) -> Generator[tuple[Submission, Result], None, None]:
        """Yield each result as soon as it is made, so that it can be saved at once."""
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_AT_ONCE))
        try:
            futures = {pool.submit(self._mark, each): each for each in submissions}
            for future in as_completed(futures):
                yield futures[future], future.result()
        finally:  # After Ctrl-C, no student's code may be left running.
            self._setup.stop.set()
            pool.shutdown(cancel_futures=True)

    def _mark(self, submission: Submission) -> Result:
        lesson = self._setup.lesson
        if problem := submission.problem or describe_wrong_lesson(lesson, submission):
            return Result(remarks=[Words.of(problem)])
        if not self.scheme:  # The lesson has only written questions.
            return Result()
        execution = Execution(self._setup, submission.code)
        try:
            execution.run(self.scheme)
            return judge(execution, self._rehearsal, lesson)
        except Exception as error:  # Whatever one hand-in causes, the others must still be marked.
            template = Phrase("Marking it failed: {cause}")
            return Result(remarks=[Words.of(template, cause=repr(error))])


def _digest_of_agentkit() -> str:
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
