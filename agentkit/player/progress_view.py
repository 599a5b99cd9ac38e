"""The HTML for a reply that is still on its way."""

from agentkit.host.keys import hide_keys
from agentkit.host.language import gettext
from agentkit.player.player import Player
from agentkit.run import Run
from agentkit.views.markup import muted, verbatim


def reply_in_progress(player: Player, run: Run) -> str:
    texts = player.progress.texts_in_progress(run)
    if not texts:
        return ""
    if any(texts):
        html = "".join(verbatim(f"{hide_keys(text)}▍") for text in texts if text)
    else:
        html = muted(gettext("Waiting for the model. A local model's first reply is slow."))
    return f'<div class="ak-writing">{html}</div>'
