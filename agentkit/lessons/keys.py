"""Give an API key from a notebook.

JupyterLab cannot create a file named `.env`, and a key that is typed into a cell gets handed in.
"""

import os
from functools import partial
from getpass import getpass
from urllib.parse import urlsplit

from agentkit.host.browser import IN_BROWSER
from agentkit.host.keys import remember_key
from agentkit.host.language import gettext
from agentkit.lessons.key_box import show_key_box


def give_key(address: str, model: str = "") -> None:
    """Ask for the key to this endpoint, for MODEL = "remote". It lasts until the kernel ends."""
    url = urlsplit(address)
    # These errors are translated here, because IPython shows them as they are.
    if url.scheme not in ("http", "https") or not url.hostname:
        raise ValueError(gettext("The address must begin with http:// or https://."))
    prompt = gettext("Your key for {host}: ", host=url.hostname)
    if IN_BROWSER:
        show_key_box(prompt, partial(_set_key, address, model))
        return
    key = getpass(prompt).strip()
    if not key:
        raise ValueError(gettext("No key was given, and nothing has changed."))
    print(_set_key(address, model, key))


def _set_key(address: str, model: str, key: str) -> str:
    """Keep the key in memory, and return what to tell the student."""
    remember_key(key)
    os.environ.update(OPENAI_BASE_URL=address, OPENAI_API_KEY=key, OPENAI_MODEL=model)
    return gettext('The key is set, and is not in this notebook. Now set MODEL = "remote".')
