"""Keep the state of our own prompts on disk, so that the model reads each of them only once.

Before a model can reply, it must read its prompt, which on a laptop takes far longer than the
reply. The result of reading, the "KV cache", depends only on the tokens so far. So the state
after a pattern's unchanging instructions can be saved, and restored for any later task.

This class is given only what `own_part` returns, so it never has a user's text to save. It makes
replies quicker and does nothing else, so when it fails, the request goes on without it.
"""

from collections.abc import Callable
from contextlib import suppress

from agentkit.core import Json, user
from agentkit.core.model import OnToken
from agentkit.models.local.saved_states import SavedStates, common_beginning, delete_state
from agentkit.models.local.server_files import ServerFiles
from agentkit.models.local.slot import Slot, SlotError
from agentkit.models.local.turns import is_anybody_waiting, spare_turn
from agentkit.models.status import reading
from agentkit.storage.replies import digest

PIECE_TOKENS = 16  # reading can stop after each piece, which takes under a second on two cores
RECENT_REQUESTS = 8  # the server's memory holds about this many prompts


class PromptCache:
    def __init__(self, files: ServerFiles, slot: Slot, max_bytes: int) -> None:
        self._files = files
        self._slot = slot
        self._states = SavedStates(files.prompts, files.identity, max_bytes)

    def load(self, own: Json | None, on_token: OnToken) -> None:
        """Put our part of a request in the server's memory. Call this in the request's turn."""

        def report(done: int, total: int) -> bool:
            on_token(reading(done, total))
            return True

        recent = self._files.recent_prompts()
        if own and digest(own) not in recent:
            with suppress(SlotError):
                tokens = self._tokens_of(own)
                self._slot.set_aside()  # it may hold a conversation that will go on
                self._fill_slot(tokens, report)
                # The server now chooses between this state and any conversation that fits better.
                self._slot.set_aside()
        self._files.note_recent_prompts([digest(own), *recent][:RECENT_REQUESTS])

    def prepare(self, own: Json, is_wanted: Callable[[], bool]) -> bool:
        """Read and save a prompt, for as long as no request needs the server.

        Return False if it cannot be kept, so that another try would be wasted.
        """

        def may_go_on(_done: int, _total: int) -> bool:
            return is_wanted() and not is_anybody_waiting(self._files)

        try:
            tokens = self._tokens_of(own)
            if self._saved_length(tokens) == len(tokens):
                return True
            with spare_turn(self._files) as has_turn:
                if not has_turn:
                    return True
                self._slot.set_aside()
                done = self._fill_slot(tokens, may_go_on)
                self._slot.erase()  # in memory, it could push a conversation out
        except SlotError:
            return False
        return self._states.can_add() and self._saved_length(tokens) >= done

    def _tokens_of(self, own: Json) -> list[int]:
        """Return the tokens that come before the task, which are those that two tasks share."""
        first, second = (own | {"messages": [*own["messages"], user(task)]} for task in "AB")
        return common_beginning(self._slot.tokens_of(first), self._slot.tokens_of(second))

    def _saved_length(self, tokens: list[int]) -> int:
        _, length = self._states.closest_to(tokens)
        return length

    def _fill_slot(self, tokens: list[int], may_go_on: Callable[[int, int], bool]) -> int:
        """Restore what is saved, and read and save the rest. Return the number of tokens done."""
        done = restored = self._restore(tokens)
        if done == len(tokens) or not self._states.can_add():
            return done
        try:
            while done < len(tokens) and may_go_on(done, len(tokens)):
                so_far = tokens[: done + PIECE_TOKENS]
                self._slot.read(so_far)
                done = len(so_far)
        finally:  # what was read is kept even after Stop
            if done > restored:
                self._save(tokens[:done])
        return done

    def _restore(self, tokens: list[int]) -> int:
        """Restore the closest state, and return the number of these tokens that it holds."""
        state, length = self._states.closest_to(tokens)
        if state is None:
            return 0
        if state.is_intact():
            with suppress(SlotError):
                self._slot.restore(state.file.name)
                state.mark_used()
                return length
        delete_state(state.file)
        return 0

    def _save(self, tokens: list[int]) -> None:
        file = self._states.new_file()
        with suppress(SlotError, OSError):
            if self._slot.save(file.name) == len(tokens):
                self._states.add(file, tokens)
                return
        delete_state(file)
