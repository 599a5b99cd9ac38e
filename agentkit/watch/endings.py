"""Make the last event of a watched run, which is its answer or the reason why it has none."""

from agentkit.core import Event, Phrase, Reply
from agentkit.core.events import WHOLE_RUN
from agentkit.core.log import Log
from agentkit.watch.arrivals import ProgramEnd

NEVER_CALLED = Phrase(
    "The program ended without asking the model anything. It must use an OpenAI or Anthropic "
    "client, and take its address and key from the environment, and not from its own code."
)


def final_event(end: ProgramEnd, log: Log) -> Event:
    if end.status:
        cause = end.cause or Phrase("Its own output says why.")
        text = Phrase(
            "The program failed, with exit status {status}. {cause}", status=end.status, cause=cause
        )
        return Event("error", WHOLE_RUN, {"text": text, "stop_reason": "program_failed"})
    if not log.replies:
        text = NEVER_CALLED
        if any(entry.kind in ("error", "warning", "prompt") for entry in log.entries):
            text = Phrase("The program ended without a reply from the model.")
        return Event("error", WHOLE_RUN, {"text": text, "stop_reason": "no_requests"})
    last_reply = log.replies[-1]
    answer = _answer_in(last_reply)
    if answer is None:
        text = Phrase("The program has ended. Its last reply had no words to show as the answer.")
        fields = {"text": text, "stop_reason": "finished", "by": "agentkit"}
        return Event("answer", WHOLE_RUN, fields, "answer")
    return Event(
        "answer", WHOLE_RUN, {"text": answer, "stop_reason": "finished"}, "answer", last_reply
    )


def _answer_in(reply: Reply) -> str | None:
    if not reply.calls:
        return reply.text or None
    for call in reply.calls:  # smolagents gives its answer by calling a tool
        if call.tool == "final_answer" and isinstance(call.args, dict):
            answer = call.args.get("answer")
            return answer if isinstance(answer, str) else None
    return None
