"""The server's slot, which is llama.cpp's name for the state of the prompt that it is reading."""

from typing import Any

from agentkit.core import Json
from agentkit.host.network import client_for
from agentkit.settings import Endpoint


class SlotError(Exception):
    """The server refused to do this, or did not answer."""


class Slot:
    def __init__(self, endpoint: Endpoint, timeout: float) -> None:
        self._url = endpoint.base_url.removesuffix("/v1")
        self._headers = {"Authorization": f"Bearer {endpoint.api_key}"}
        self._timeout = timeout

    def tokens_of(self, body: Json) -> list[int]:
        """Return the tokens that the model would read for this chat request."""
        text = self._post("/apply-template", body)["prompt"]
        return list(self._post("/tokenize", {"content": text, "add_special": True})["tokens"])

    def read(self, tokens: list[int]) -> None:
        """Make the slot hold exactly these tokens. A beginning that it holds is not read again."""
        # Naming the slot keeps the server from swapping in a prompt from its memory.
        self._post("/completion", {"prompt": tokens, "n_predict": 0, "id_slot": 0})

    def set_aside(self) -> None:
        """Move the slot's state to the server's memory, where a later request can find it."""
        self._post("/completion", {"prompt": [[]]})  # any request does that, even an empty one
        self.erase()

    def erase(self) -> None:
        self._post("/slots/0?action=erase", {})

    def save(self, file_name: str) -> int:
        """Write the state to a file in the folder of prompts. Return its number of tokens."""
        return int(self._post("/slots/0?action=save", {"filename": file_name})["n_saved"])

    def restore(self, file_name: str) -> None:
        self._post("/slots/0?action=restore", {"filename": file_name})

    def _post(self, path: str, body: Json) -> Any:
        import httpx2

        url = self._url + path
        try:
            with client_for(url) as client:
                response = client.post(url, json=body, headers=self._headers, timeout=self._timeout)
            return response.raise_for_status().json()
        except httpx2.HTTPError as error:
            raise SlotError(str(error)) from None
