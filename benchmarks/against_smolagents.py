"""smolagents' two agents, on the same server and tools, and every third mixed question."""

import json
import os
import subprocess
from pathlib import Path
from statistics import fmean

from mixed import MAX_STEPS, evaluate_mixed, is_right, tools_for
from mixed_questions import QUESTIONS, Question

from agentkit.core import Json
from agentkit.models import Local
from agentkit.models.local.model import MAX_TOKENS
from agentkit.models.local.server import serve
from agentkit.settings import Settings
from agentkit.storage.replies import digest

SAMPLE = QUESTIONS[::3]
# As ours are. Left to think first, the model would spend the peer's tokens and time on that.
OPTIONS = {
    "temperature": 0,
    "max_tokens": MAX_TOKENS,
    "extra_body": {"chat_template_kwargs": {"enable_thinking": False}},
}


def against_smolagents(python: str, model: str, out: Path) -> str:
    ours = evaluate_mixed(["react", "function_calling"], SAMPLE, model=model, out=out)
    lines = [str(ours)]
    for agent in ("CodeAgent", "ToolCallingAgent"):
        results = [_cached_answer(python, agent, question, out) for question in SAMPLE]
        right = sum(is_right(q, r["answer"]) for q, r in zip(SAMPLE, results, strict=True))
        seconds = fmean(result["seconds"] for result in results)
        lines.append(f"{agent}: {right}/{len(SAMPLE)} right, {seconds:.1f} s each")
    return "\n".join(lines)


def _cached_answer(python: str, agent: str, question: Question, out: Path) -> Json:
    specs = [tool.spec for tool in tools_for(question)]
    model = Local()
    asked = [question.text, specs, model.name, model.template_digest, OPTIONS]
    file = out / f"{agent}-{digest(asked)}.json"
    if not file.exists():
        file.write_text(json.dumps(_ask_peer(python, agent, question)), "utf-8")
    return dict(json.loads(file.read_bytes()))


def _ask_peer(python: str, agent: str, question: Question) -> Json:
    server = serve(Local().weights.fetch(), Settings().home)
    tools = {tool.name: tool for tool in tools_for(question)}
    job = {
        "url": server.base_url,
        "key": server.api_key,
        "options": OPTIONS,
        "agent": agent,
        "max_steps": MAX_STEPS,
        "question": question.text,
        "tools": [tool.spec for tool in tools.values()],
    }
    with subprocess.Popen(
        [python, Path(__file__).with_name("smolagents_answers.py")],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"no_proxy": "127.0.0.1", "NO_PROXY": "127.0.0.1"},
        text=True,
    ) as peer:
        print(json.dumps(job), file=peer.stdin, flush=True)
        for message in map(json.loads, peer.stdout):
            if "answer" in message:
                return message
            try:
                result = str(tools[message["tool"]](**message["args"]))
            except Exception as error:
                result = f"Error: {error}"
            print(json.dumps(result), file=peer.stdin, flush=True)
    raise RuntimeError(f"smolagents' {agent} ended with no answer.")
