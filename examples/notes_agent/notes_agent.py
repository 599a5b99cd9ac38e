"""An agent that answers questions about a folder of notes. docs/building.md explains each part."""

from argparse import ArgumentParser
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from pydantic import BaseModel, Field

from agentkit import Answer, Ask, Budget, Call, Prices, Run
from agentkit.core import Model, Steps, Tool
from agentkit.models import Words
from agentkit.parsing import read_json
from agentkit.tools import calculator, local_search

NOTES = Path(__file__).with_name("notes")
BUDGET = Budget(calls=8, cost=0.01)
PRICES = Prices(input=0.5, output=2)  # for a million tokens; put your provider's prices here


class Job(BaseModel):
    person: str = Field(description="who will do the job")
    deadline: date


def show(words: Words) -> None:
    """Print a Thought or an answer while the model writes it."""
    if words.kind != "data":
        print(f"\n{words.kind}: {words}" if words.is_start else words, end="", flush=True)


def answer_with_sources(question: str, model: Model | None = None) -> Run:
    """Answer from the notes, with quotations that code has checked."""
    tools = [local_search(NOTES)]
    run = Run("rag", question, tools, model, budget=BUDGET, prices=PRICES, on_words=show)
    return run.finish()


def find_job(question: str, model: Model | None = None, budget: Budget = BUDGET) -> Run:
    """Find out who will do a job, and by when."""
    run = Run(
        "react",
        question,
        [local_search(NOTES), calculator],
        model,
        output_type=Job,
        budget=budget,
        prices=PRICES,
        on_words=show,
    )
    return run.finish()


def job_in_note(task: str, tools: Sequence[Tool]) -> Steps[Job | Answer]:
    """Read the job in one note. This is a pattern, and its task is the name of the note."""
    note = yield Call("read_file", {"path": task})
    if note.error:
        return Answer(note.text, "not_found")
    question = "Who has a job to do, and by when? Write the date as year-month-day."
    reply = yield Ask(f"{note.excerpt}\n\n{question}", schema=Job)
    parsed = yield from read_json(reply)
    return parsed.value if parsed else Answer("No reply fitted the class.", "bad_format")


def main() -> None:
    parser = ArgumentParser(description="Ask a question about the notes.")
    parser.add_argument("question")
    parser.add_argument("--job", action="store_true", help="give the answer as a Job")
    arguments = parser.parse_args()
    ask = find_job if arguments.job else answer_with_sources
    run = ask(arguments.question)
    if run.status == "failed":
        print(f"\n{run.events[-1].text}")
    print(f"\n{run.stop_reason}: {run.value!r}\n{run.usage}")


if __name__ == "__main__":
    main()
