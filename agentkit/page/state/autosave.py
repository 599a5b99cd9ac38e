"""Save the page's runs in the data folder, so that closing a tab loses no reply."""

import logging

from agentkit.host.language import translate
from agentkit.run import Run
from agentkit.storage.run_files import NotSaved, unused_run_file


def autosave(run: Run) -> None:
    """Save the run as it goes, starting at the first reply that no recording could give again."""
    file = unused_run_file()

    def save() -> None:
        if any(reply.source in ("live", "person") for reply in run.log.replies):
            try:
                run.save(file)
            except NotSaved as error:  # the run is still on the page, and can be downloaded
                logging.getLogger("agentkit").warning("%s", translate(error))

    run.log.save = save
