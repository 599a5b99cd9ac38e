"""Use a saved run as the model. This makes a regression test for any agent, with no network."""

from pathlib import Path

from agentkit.core import Ask, ModelError, Phrase, Reply
from agentkit.core.model import OnToken
from agentkit.models.nearest import difference_from_nearest
from agentkit.models.recordings import as_recorded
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
                return as_recorded(reply)
        problem = Phrase("The program made more requests than the saved run has replies.")
        if self._unused:
            saved = [reply.request for reply in self._unused]
            problem = Phrase(
                "A request is not as it was saved. {cause}",
                cause=difference_from_nearest(request, saved),
            )
        self._differences.append(problem)
        raise ModelError(problem, "mismatch")

    @property
    def problem(self) -> str:
        """Why the replay failed, even if the program caught the error. Read it after the end."""
        if not self._was_asked:
            return Phrase(
                "Nothing was replayed, since the program sent us no request. It must take its "
                "address and key from the environment."
            )
        if self._differences:
            return self._differences[0]
        if self._unused:
            return Phrase(
                "The program made fewer requests than the saved run: {count} never came.",
                count=len(self._unused),
            )
        return ""
