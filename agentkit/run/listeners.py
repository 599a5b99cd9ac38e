"""Tell the user's functions, and a view such as the page, what a model is writing."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from agentkit.core import ModelError
from agentkit.models.streaming import Words, WordsToken

OnWords = Callable[[Words], object]
OnScopedToken = Callable[[str, str], object]  # gets a scope and a piece of the raw reply


class Listener(NamedTuple):
    on_words: OnWords | None = None
    on_token: OnScopedToken | None = None


@dataclass
class Listeners:
    user: Listener
    view: Listener | None = None
    _error: Exception | None = None

    def want_words(self) -> bool:
        return bool(self.user.on_words or self.view)

    def tell(self, scope: str, token: str) -> None:
        if self.view:
            _tell(self.view, scope, token)
        try:
            if not self._error:
                _tell(self.user, scope, token)
        except ModelError:  # the user means to stop the model
            raise
        except Exception as error:
            # Raised here, it would look like the server's fault, and the reply would be lost.
            self._error = error

    def raise_any_error(self) -> None:
        """Raise what one of the user's functions raised while the latest reply was written."""
        error, self._error = self._error, None
        if error:
            raise error


def _tell(listener: Listener, scope: str, token: str) -> None:
    if isinstance(token, WordsToken):
        if listener.on_words:
            listener.on_words(replace(token.words, scope=scope))
    elif listener.on_token:
        listener.on_token(scope, token)
