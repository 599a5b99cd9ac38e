"""A saved run as the model: a regression test for any agent, with no model and no network."""

from dataclasses import replace
from os.path import commonprefix
from pathlib import Path

from agentkit.core import Ask, ModelError, Reply
from agentkit.core.mismatch import between_asks
from agentkit.core.model import OnToken
from agentkit.storage.saved_run import SavedRun


class Replay:
    """Gives each saved reply once, and only to the very request that drew it."""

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
        problem = "The program made more requests than the saved run has replies."
        if self._unused:
            nearest = max(self._unused, key=lambda reply: _likeness(reply.request, request))
            problem = f"A request is not as it was saved: {between_asks(nearest.request, request)}."
        self._differences.append(problem)
        raise ModelError(problem, "mismatch")

    @property
    def problem(self) -> str:
        """Once the program has ended: why the test fails, even if the program caught the error."""
        if not self._was_asked:
            return (
                "Nothing was replayed, since the program sent us no request. It must take its "
                "address and key from OPENAI_BASE_URL and OPENAI_API_KEY."
            )
        if self._differences or not self._unused:
            return next(iter(self._differences), "")
        return (
            f"The program made fewer requests than the saved run: {len(self._unused)} never came."
        )


def _likeness(saved: Ask, request: Ask) -> tuple[bool, int]:
    shared = commonprefix([str(saved.messages), str(request.messages)])  # noqa: RUF071
    return len(saved.messages) == len(request.messages), len(shared)
