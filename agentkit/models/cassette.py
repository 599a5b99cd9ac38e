"""One test's model calls: recorded once from a live model, and replayed ever after.

Libraries such as VCR call this a cassette. The pytest fixture is in the package `pytest_agentkit`.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any

from agentkit.core import Ask, Model, ModelError, Phrase, Reply, join_phrases
from agentkit.core.model import OnToken
from agentkit.host.user_files import write_with_backup
from agentkit.models.choose import choose_model
from agentkit.models.nearest import difference_from_nearest, without_keys
from agentkit.models.recorded import NO_RECORDING, NoRecording, Recorded
from agentkit.models.recorder import stamp_of
from agentkit.models.recordings import Recordings, as_recorded
from agentkit.settings import Settings

# A model, its name, a function that makes one, or None for the model in the settings.
ModelChoice = Model | str | Callable[[], Model] | None


class Cassette:
    """A file of recordings, which is either played or recorded, but never a mixture of the two.

    The mode "once" records if there is no file or an unfinished one, "again" always records, and
    "never" only plays. The file is written only for a test that passes. Until then, live replies
    are kept in a draft, so that the next try need not pay for them again.
    """

    def __init__(self, file: Path, mode: str) -> None:
        self.file = file
        self._draft_file = file.with_suffix(".draft.json")
        has_draft = mode == "once" and self._draft_file.exists()
        self.is_recording = mode == "again" or has_draft or (mode == "once" and not file.exists())
        is_playable = file.exists() and not self.is_recording
        self.recordings = Recordings.read(file) if is_playable else Recordings()
        self._draft = Recordings.read(self._draft_file) if has_draft else Recordings()
        self._reusable = list(self._draft.replies.values())
        self.recordings.stamps += self._draft.stamps
        self.settings = Settings()  # read now, because `watching()` will change the environment
        # Why requests got no reply, by their fingerprints. A run only logs such an error.
        self.problems: dict[str, str] = {}
        self._times_played = Counter[str]()
        self._lock = Lock()

    def record(self, request: Ask, model: Model) -> Reply:
        reply = self._take_from_draft(without_keys(request)) or self._ask(model, request)
        with self._lock:
            self.recordings.add(reply)
        return as_recorded(reply)  # so that the test sees now just what it will see in a replay

    def _take_from_draft(self, request: Ask) -> Reply | None:
        with self._lock:
            for index, reply in enumerate(self._reusable):
                if reply.request.fingerprint == request.fingerprint:
                    return self._reusable.pop(index)
        return None

    def _ask(self, model: Model, request: Ask) -> Reply:
        try:
            if not (reply := model(request, lambda _: None)):
                raise ModelError(Phrase('The model "you" cannot be recorded.'))
        except ModelError as error:
            self.problems[request.fingerprint] = Phrase(
                "The model failed, so the recording is not complete. {cause}", cause=error
            )
            raise
        self.problems.pop(request.fingerprint, None)  # an earlier try may have failed
        reply = replace(reply, request=without_keys(request))
        with self._lock:
            self.recordings.stamps.append(stamp_of(model, reply))
            if reply.source == "live":  # a script costs nothing, and may be edited meanwhile
                self._draft.add(reply)
                self._draft.stamps = self.recordings.stamps
                self._draft.write(self._draft_file)
        return reply

    def play(self, request: Ask) -> Reply:
        """Return the next reply to this request. A request that was repeated has several."""
        request = without_keys(request)
        with self._lock:
            number = self._times_played[request.fingerprint] + 1
            if reply := self.recordings.find(request, number):
                self._times_played[request.fingerprint] = number
                return as_recorded(reply)
        self.problems[request.fingerprint] = problem = self._explain_miss(request, number)
        raise NoRecording(problem)

    def save(self) -> Phrase | None:
        """Write the file, if anything was recorded, and return a line that says so."""
        if not (self.is_recording and self.recordings.replies):
            return None
        write_with_backup(self.file, self.recordings.to_text())
        self._draft_file.unlink(missing_ok=True)
        count = len(self.recordings.replies)
        return Phrase("Model calls recorded in {file}: {count}", file=self.file, count=count)

    def describe_draft(self) -> Phrase | None:
        if not self._draft.replies:
            return None
        return Phrase(
            "The test did not pass, so its replies are only a draft: {file}. The next try "
            "reuses them. For new replies, give --agentkit-record=again.",
            file=self._draft_file,
        )

    def _explain_miss(self, request: Ask, number: int) -> Phrase:
        if not self.recordings.replies:
            return Phrase(
                "There is no file {file}, and no model may be called in CI or with "
                "--agentkit-record=never. Run this test on your own computer, and commit the file.",
                file=self.file,
            )
        if number > 1:
            cause = Phrase(
                "The test now makes it {number} times, which is once more than was recorded.",
                number=number,
            )
        else:
            cause = difference_from_nearest(request, self.recordings.requests)
        advice = Phrase(
            "If you meant to change it, run pytest with --agentkit-record=again. "
            "The recordings are in {file}.",
            file=self.file,
        )
        return join_phrases([join_phrases([NO_RECORDING, cause]), advice], "\n")


class CassetteModel(Recorded):
    """The model that a test is given.

    It is a `Recorded` even while it records. So both times, the built-in search and clock give
    fixed results, and parallel branches ask in the same order.
    """

    def __init__(self, cassette: Cassette, to_record: ModelChoice = None) -> None:
        self.cassette = cassette
        self._to_record = to_record

    def __call__(self, request: Ask, on_token: OnToken) -> Reply:
        if self.cassette.is_recording:
            return self.cassette.record(request, self._live_model)
        return self.cassette.play(request)

    def using(self, to_record: ModelChoice) -> "CassetteModel":
        """Return a second model, such as a judge, whose replies are kept in the same file."""
        return CassetteModel(self.cassette, to_record)

    @cached_property
    def _live_model(self) -> Model:
        """The model is made only when it is needed, because a replay must not need a key."""
        choice: Any = self._to_record
        if callable(choice) and (isinstance(choice, type) or not hasattr(choice, "live")):
            choice = choice()
        return choose_model(choice, self.cassette.settings)
