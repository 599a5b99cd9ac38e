"""Use a saved run as the model. This makes a regression test for any agent, with no network."""

from dataclasses import replace
from os.path import commonprefix
from pathlib import Path

from agentkit.core import Ask, ModelError, Phrase, Reply
from agentkit.core.mismatch import difference_between
from agentkit.core.model import OnToken
from agentkit.storage.saved_run import SavedRun


class Replay:
    """A model that gives each saved reply once, and only to the same request as before."""

    live = False

    def __init__(self, path: str | Path) -> None:
        entries = SavedRun.read(Path(path)).entries
        self._unused = [each.reply for each in entries if each.kind == "reply" and each.reply]
        self._differences: list[str] = []
        self._was_asked = False

    def __call__(self, request: Ask, on_token: OnToken) -> Reply:
        self._was_asked = True
        for index, reply in enumerate(self._unused):
            if reply.request.fingerprint == request.fingerprint:
                del self._unused[index]
                return replace(reply, source="recorded") if reply.source == "live" else reply
        problem = Phrase("The program made more requests than the saved run has replies.")
        if self._unused:
            nearest = max(self._unused, key=lambda reply: _likeness(reply.request, request))
            problem = Phrase(
                "A request is not as it was saved: {difference}.",
                difference=difference_between(nearest.request, request),
            )
        self._differences.append(problem)
        raise ModelError(problem, "mismatch")

    @property
    def problem(self) -> str:
        """Why the replay failed, even if the program caught the error. Read it after the end."""
        if not self._was_asked:
            return Phrase(
                "Nothing was replayed, since the program sent us no request. It must take its "
                "address and key from OPENAI_BASE_URL and OPENAI_API_KEY."
            )
        if self._differences:
            return self._differences[0]
        if self._unused:
            return Phrase(
                "The program made fewer requests than the saved run: {count} never came.",
                count=len(self._unused),
            )
        return ""


def _likeness(saved: Ask, request: Ask) -> tuple[bool, int]:
    shared = commonprefix([str(saved.messages), str(request.messages)])  # noqa: RUF071
    return len(saved.messages) == len(request.messages), len(shared)
