"""`with watching() as w:` watches the code in a block, such as a notebook's cell."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Thread

from agentkit.core import Model, Phrase
from agentkit.host.environment import temporary_environment
from agentkit.models import Person
from agentkit.run import Run
from agentkit.run.log import RunLog
from agentkit.watch.arrivals import ProgramEnd
from agentkit.watch.replay import Replay
from agentkit.watch.run import WatchedRun
from agentkit.watch.watcher import Watcher


@dataclass(repr=False)
class Watch:
    run: WatchedRun
    base_url: str  # for a client that does not read the environment
    api_key: str

    def __repr__(self) -> str:
        return repr(self.run)

    def _repr_html_(self) -> str:
        return self.run._repr_html_()


@contextmanager
def watching(
    model: Model | str | None = None,
    *,
    save: str | Path | None = None,
    replay: str | Path | None = None,
    fork: Run | None = None,
) -> Iterator[Watch]:
    """Send the requests of clients that are made inside the block to `model`, with no pauses.

    Args:
        save: A file in which to keep the run.
        replay: Answer from this saved run, and raise AssertionError if the requests differ.
        fork: A fork of an earlier `w.run`, whose logged replies are used up to its change.
    """
    if replay and (model or fork):
        raise ValueError(
            Phrase("With replay, the saved run is the model. Leave out model and fork.")
        )
    saved = Replay(replay) if replay else None
    watcher = Watcher[WatchedRun](None, file=Path(save).absolute() if save else None)
    run = WatchedRun(watcher, saved or model or (fork.model if fork else None))
    if isinstance(run.model, Person):
        raise ValueError(
            Phrase('A busy cell cannot wait for "you". Use `agentkit watch`, or Scripted.')
        )
    if fork:
        run.log = RunLog(fork.log.entries)
    watcher.follow(run)
    variables = run.start()
    ended = ProgramEnd(0)
    follower = Thread(target=_follow, args=[run], daemon=True)
    follower.start()
    try:
        with temporary_environment(variables):
            yield Watch(run, run.endpoint.url, run.endpoint.key)
    except BaseException as error:
        ended = ProgramEnd(1, f"{type(error).__name__}: {error}")
        raise
    finally:
        assert run.follower
        run.follower.arrivals.put(ended)
        follower.join(10)
        watcher.close()
        watcher.save()
    if saved and saved.problem:
        raise AssertionError(saved.problem)


def _follow(run: WatchedRun) -> None:
    try:
        for _ in run.unattended():
            pass
    finally:  # whatever went wrong, the cell must not wait for a reply that will never come
        run.watcher.close()
