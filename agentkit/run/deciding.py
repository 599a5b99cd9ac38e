"""A run's questions, and a person's answers to them."""

from agentkit.core import Event, Json
from agentkit.run import log_edits
from agentkit.run.stepping import Stepping


class Deciding(Stepping):
    @property
    def pending(self) -> list[Event]:
        """The calls that wait for a decision, each with `id`, `tool`, `args` and `reason`.

        The id names the question. A call that is asked about a second time has a new one.
        """
        return [event for event in list(self.log.questions.values()) if event.kind == "approval"]

    @property
    def prompts(self) -> list[Event]:
        """The requests that wait for you to be the model, each with `id` and `request`."""
        return [event for event in list(self.log.questions.values()) if event.kind == "prompt"]

    def approve(self, id: str, args: Json | None = None, by: str = "person") -> None:
        """Let a waiting call run when the run goes on, with other arguments if given."""
        with self._lock:
            verdict = {"approved": True, "reason": "", "by": by}
            log_edits.decide(self.log, self._executor, id, verdict, args)

    def reject(self, id: str, reason: str = "", by: str = "person") -> None:
        """Refuse a waiting call. The model is told the reason."""
        with self._lock:
            verdict = {"approved": False, "reason": str(reason or ""), "by": by}
            log_edits.decide(self.log, self._executor, id, verdict)

    def reply(self, text: str, id: str = "") -> None:
        """Be the model: answer the first waiting prompt, or the one with this id."""
        with self._lock:
            prompt = next((prompt for prompt in self.prompts if id in ("", prompt.id)), None)
            if not (prompt and prompt.request):
                raise ValueError('No such prompt is waiting. Use model="you", and step to one.')
            self.log.add(log_edits.written_reply(text, prompt.request, prompt.place))
