"""Time the local model's first reply, with and without the saved state of its prompt.

Each timing starts a new server, in a temporary data folder. Name cases to run only those.
"""

import shutil
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from agentkit import Run
from agentkit.host.environment import temporary_environment
from agentkit.models import Local
from agentkit.models.local.server import stop
from agentkit.models.status import LOADING
from agentkit.page.state.menu import Menu
from agentkit.page.state.preparing import prepare_model
from agentkit.page.state.visit import Visit
from agentkit.settings import Settings

TYPING_SECONDS = (15, 40)
TASK = "How many passengers does the Heron Ferry carry?"
OTHER_TASK = "When was the Plum Festival first held?"
# For each case: a pattern, the task that is timed, and the task whose run saves the state.
CASES = {
    "react": ("react", TASK, OTHER_TASK),
    "react-zh": ("react", "飞蛾博物馆展出多少只飞蛾？", "红色电车全程有多少公里？"),
    "function-calling": ("function_calling", TASK, OTHER_TASK),
    "plan-execute": ("plan_execute", TASK, OTHER_TASK),
}


class Timing(NamedTuple):
    loading: float  # seconds until the last report of loading
    replying: float
    reply: str

    def __str__(self) -> str:
        return f"{self.loading:4.1f} s to load, and {self.replying:4.1f} s to reply"


def time_first_reply(pattern: str, task: str) -> Timing:
    """Time a run from Step to its first event, and then end the server."""
    began = time.perf_counter()
    loaded = [began]

    def note_the_end_of_loading(_scope: str, token: str) -> None:
        if token is LOADING:
            loaded.append(time.perf_counter())

    run = Run(pattern, task, model=Local(), on_token=note_the_end_of_loading)
    event = run.step()
    ended = time.perf_counter()
    stop(Settings().home)
    assert event.reply, event
    return Timing(loaded[-1] - began, ended - loaded[-1], event.reply.raw or event.reply.text)


def delete_saved_states() -> None:
    shutil.rmtree(Settings().home / "prompts", ignore_errors=True)


def compare(pattern: str, task: str, other_task: str) -> None:
    delete_saved_states()
    with temporary_environment({"AGENTKIT_LOCAL_CACHE_MB": "0"}):
        cold = time_first_reply(pattern, task)
    print(f"  Cold, keeping nothing:    {cold}")
    print(f"  Another task, saving:     {time_first_reply(pattern, other_task)}")
    warm = time_first_reply(pattern, task)
    print(f"  Warm, after a restart:    {warm}")
    with_loading = (warm.loading + warm.replying) / (cold.loading + cold.replying)
    print(f"  Warm / cold: {warm.replying / cold.replying:.2f}, or {with_loading:.2f} with loading")
    size = sum(file.stat().st_size for file in Settings().home.glob("prompts/*"))
    print(f"  On disk: {size / 1e6:.0f} MB")
    print(f"  Cold reply: {cold.reply!r}\n  Warm reply: {warm.reply!r}")


def type_and_step(seconds: float) -> None:
    """Type a task on the page, with no server running and nothing saved, and then press Step."""
    delete_saved_states()
    visit = Visit(Menu())
    for length in range(1, len(TASK) + 1):
        visit.drafts.set("task", TASK[:length])
        prepare_model(visit)
        time.sleep(seconds / len(TASK))
    timing = time_first_reply("react", TASK)
    print(f"  After {seconds} s of typing: {timing}\n  Reply: {timing.reply!r}")


def main(names: list[str]) -> None:
    model = Local()
    file = model.weights.fetch()
    print(model.weights.label)
    with TemporaryDirectory() as home:
        settings = {"AGENTKIT_HOME": home, "AGENTKIT_LOCAL_MODEL": str(file)}
        with temporary_environment(settings | {"AGENTKIT_MODEL": "local"}):
            try:
                for name in names or [*CASES, "typing"]:
                    print(name)
                    if name == "typing":
                        for seconds in TYPING_SECONDS:
                            type_and_step(seconds)
                    else:
                        compare(*CASES[name])
            finally:
                stop(Path(home))


if __name__ == "__main__":
    main(sys.argv[1:])
