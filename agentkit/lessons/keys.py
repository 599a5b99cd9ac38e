"""Give an API key from a notebook.

JupyterLab cannot create a file named `.env`, and a key that is typed into a cell gets handed in.
"""

import os
from getpass import getpass
from urllib.parse import urlsplit

from agentkit.host.keys import remember_key
from agentkit.host.language import gettext


def give_key(address: str, model: str = "") -> None:
    """Ask for the key to this endpoint, for MODEL = "remote". It lasts until the kernel ends."""
    url = urlsplit(address)
    # These errors are translated here, because IPython shows them as they are.
    if url.scheme not in ("http", "https"):
        raise ValueError(gettext("The address must begin with http:// or https://."))
    key = getpass(gettext("Your key for {host}: ", host=url.hostname)).strip()
    if not key:
        raise ValueError(gettext("No key was given, and nothing has changed."))
    remember_key(key)
    os.environ.update(OPENAI_BASE_URL=address, OPENAI_API_KEY=key, OPENAI_MODEL=model)
    print(gettext('The key is set, and is not in this notebook. Now set MODEL = "remote".'))
