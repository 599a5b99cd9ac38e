"""Compare our patterns with smolagents' two agents, on the same server, tools and questions."""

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
# These match our own options. With thinking on, the model would waste the peer's tokens and time.
OPTIONS = {
    "temperature": 0,
    "max_tokens": MAX_TOKENS,
    "extra_body": {"chat_template_kwargs": {"enable_thinking": False}},
}


def against_smolagents(python: str, model: str, out: Path) -> str:
    our_report = evaluate_mixed(["react", "function_calling"], SAMPLE, model=model, out=out)
    lines = [str(our_report)]
    for agent in ("CodeAgent", "ToolCallingAgent"):
        results = [_cached_answer(python, agent, question, out) for question in SAMPLE]
        right = sum(
            is_right(question, result["answer"])
            for question, result in zip(SAMPLE, results, strict=True)
        )
        seconds = fmean(result["seconds"] for result in results)
        lines.append(f"{agent}: {right}/{len(SAMPLE)} right, {seconds:.1f} s each")
    return "\n".join(lines)


def _cached_answer(python: str, agent: str, question: Question, out: Path) -> Json:
    """Ask the peer only if its answer is not saved yet, so that a benchmark can continue."""
    specs = [tool.spec for tool in tools_for(question)]
    model = Local()
    cache_key = [question.text, specs, model.name, model.template_digest, OPTIONS]
    file = out / f"{agent}-{digest(cache_key)}.json"
    if not file.exists():
        file.write_text(json.dumps(_ask_peer(python, agent, question)), "utf-8")
    return dict(json.loads(file.read_bytes()))


def _ask_peer(python: str, agent: str, question: Question) -> Json:
    """Run the peer's agent in its own Python, and carry out its tool calls here."""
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
