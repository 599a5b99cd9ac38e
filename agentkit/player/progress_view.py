"""The HTML for a reply or a download that is still on its way."""

from agentkit.host.language import gettext, translate
from agentkit.models.status import Status
from agentkit.player.player import Player
from agentkit.run import Run
from agentkit.views.markup import escape, muted, verbatim
from agentkit.views.wording import labelled_words

# Gradio's style sheet would take away the browser's own look of the bar.
_BAR_STYLE = "all:revert;accent-color:var(--ak-accent,auto)"


def reply_in_progress(player: Player, run: Run) -> str:
    texts = player.progress.texts_in_progress(run)
    if not texts:
        return ""
    if any(texts):
        html = "".join(verbatim(f"{_with_labels(words)}▍") for words in texts if words)
    else:
        html = _status(player.progress.status_of(run))
    return f'<div class="ak-writing">{html}</div>'


def download_bar(stage: str, done: int, total: int) -> str:
    return _bar(f"{translate(stage)}: {done // 10**6:,} / {total // 10**6:,} MB", done, total)


def _with_labels(words: dict[str, str]) -> str:
    return "\n".join(labelled_words(kind, text) for kind, text in words.items())


def _status(status: Status | None) -> str:
    if status is None:
        return muted(gettext("Waiting for the model."))
    return _bar(translate(status.message), status.done, status.total)


def _bar(message: str, done: int, total: int) -> str:
    amount = f'value="{done}" max="{total}"' if total else ""
    bar = f'<progress {amount} aria-label="{escape(message)}" style="{_BAR_STYLE}"></progress>'
    return f"{bar} {muted(message)}"
