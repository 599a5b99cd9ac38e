"""Progress reports for a download or a conversion."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from agentkit.host.language import translate

Progress = Callable[[str, int, int], None]  # stage, done, total


@contextmanager
def console_progress() -> Iterator[Progress]:
    """Draw one bar for each stage on stderr."""
    from tqdm import tqdm

    bars = {}
    with ExitStack() as open_bar:

        def draw(stage: str, done: int, total: int) -> None:
            if stage not in bars:
                open_bar.close()
                bar = tqdm(
                    desc=translate(stage), initial=done, total=total, unit="B", unit_scale=True
                )
                bars[stage] = open_bar.enter_context(bar)
            bars[stage].update(done - bars[stage].n)

        yield draw
