"""Notifications that a session has changed. Listeners then read the changes from the database.

A notification holds only a session's id. So a slow listener has no queue that could fill up, and
a lost notification costs at most the second until the listener polls the database.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Lock, Thread
from typing import Any
from urllib.parse import urlsplit

from agentkit.core import Phrase
from agentkit.host.keys import remember_key
from agentkit.settings import SettingsError

CHANNEL = "agentkit:sessions"
RETRY_SECONDS = 1.0


class Notifier:
    """Wakes this worker's listeners and, with a Redis address, those of the other workers too."""

    def __init__(self, redis_url: str = "") -> None:
        self._listeners: dict[str, set[Callable[[], object]]] = {}  # by the session's id
        self._lock = Lock()
        self._closed = Event()
        self._unsent_ids: set[str] = set()
        self._has_unsent_ids = Event()
        self._redis = _redis_client(redis_url) if redis_url else None
        if self._redis:
            for work in (self._send, self._receive):
                Thread(target=self._repeat_until_closed, args=[work], daemon=True).start()

    def notify(self, session_id: str) -> None:
        """Wake the session's listeners. This never waits for Redis, so it never delays a run."""
        self._notify_local_listeners(session_id)
        if self._redis:
            with self._lock:
                self._unsent_ids.add(session_id)
            self._has_unsent_ids.set()

    @contextmanager
    def listening(self, session_id: str) -> Iterator[asyncio.Event]:
        """Yield an event that is set whenever this session changes."""
        has_news = asyncio.Event()
        loop = asyncio.get_running_loop()

        def wake() -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(has_news.set)

        with self._lock:
            self._listeners.setdefault(session_id, set()).add(wake)
        try:
            yield has_news
        finally:
            with self._lock:
                self._listeners[session_id].remove(wake)
                if not self._listeners[session_id]:
                    del self._listeners[session_id]

    def health(self) -> str:
        if not self._redis:
            return "not configured"
        try:
            return "ok" if self._redis.ping() else "down"
        except Exception:  # redis is an optional extra, so its errors cannot be imported here
            return "down"

    def close(self) -> None:
        self._closed.set()

    def _notify_local_listeners(self, session_id: str) -> None:
        with self._lock:
            listeners = list(self._listeners.get(session_id, ()))
        for wake in listeners:
            wake()

    def _repeat_until_closed(self, work: Callable[[Any], None]) -> None:
        import redis

        while not self._closed.is_set():
            try:
                work(self._redis)
            except (redis.RedisError, OSError):
                self._closed.wait(RETRY_SECONDS)

    def _send(self, redis: Any) -> None:
        self._has_unsent_ids.wait(RETRY_SECONDS)
        self._has_unsent_ids.clear()
        with self._lock:
            session_ids = self._unsent_ids
            self._unsent_ids = set()
        for session_id in session_ids:
            redis.publish(CHANNEL, session_id)

    def _receive(self, redis: Any) -> None:
        with redis.pubsub(ignore_subscribe_messages=True) as channel:
            channel.subscribe(CHANNEL)
            while not self._closed.is_set():
                if message := channel.get_message(timeout=RETRY_SECONDS):
                    self._notify_local_listeners(message["data"].decode("ascii", "replace"))


def _redis_client(url: str) -> Any:
    try:
        import redis
        from redis.backoff import NoBackoff
        from redis.retry import Retry

        remember_key(urlsplit(url).password or "")
        no_retries = Retry(NoBackoff(), 0)
        return redis.Redis.from_url(
            url, socket_timeout=2, socket_connect_timeout=2, retry=no_retries
        )
    except ImportError:
        message = Phrase("Redis is an optional extra. Use `uv run --extra redis agentkit`.")
        raise SettingsError(message) from None
    except ValueError:
        message = Phrase("AGENTKIT_REDIS_URL must be an address such as redis://host:6379.")
        raise SettingsError(message) from None
