"""The last card of a watched run."""

from agentkit.core import Event
from agentkit.core.events import Place
from agentkit.core.log import Log
from agentkit.watch.arrivals import ProgramEnd

NEVER_CALLED = (
    "The program ended without asking the model anything. It must use an OpenAI client, and take "
    "its address and key from OPENAI_BASE_URL and OPENAI_API_KEY, and not from its own code."
)
CRASHED = "The program failed, with exit status {status}. {cause}"
ITS_OUTPUT = "Its own output says why."
NO_WORDS = "The program has ended. Its last reply had no words to show as the answer."


def final_event(ended: ProgramEnd, log: Log) -> Event:
    place, replies = Place("main", 0), log.replies
    if ended.status:
        text = CRASHED.format(status=ended.status, cause=ended.cause or ITS_OUTPUT)
        return Event("error", place, {"text": text, "stop_reason": "program_failed"})
    if not replies:
        was_asked = any(entry.kind in ("error", "warning", "prompt") for entry in log.entries)
        text = "The program ended without a reply from the model." if was_asked else NEVER_CALLED
        return Event("error", place, {"text": text, "stop_reason": "no_requests"})
    last = replies[-1]
    finals = [call.args for call in last.calls if call.tool == "final_answer"]  # as in smolagents
    if finals and isinstance(finals[0], dict) and isinstance(finals[0].get("answer"), str):
        text = finals[0]["answer"]
    elif not (text := "" if last.calls else last.text):
        fields = {"text": NO_WORDS, "stop_reason": "finished", "by": "agentkit"}
        return Event("answer", place, fields, "answer")
    return Event("answer", place, {"text": text, "stop_reason": "finished"}, "answer", last)
