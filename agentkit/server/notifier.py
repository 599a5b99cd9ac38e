"""Tell listeners that a session has something new. They then read it from the database.

Nothing travels this way but a session's id. So a slow listener has no queue to fill, and a lost
ring only costs the second until a listener looks anyway.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Lock, Thread
from typing import Any
from urllib.parse import urlsplit

from agentkit.host.keys import remember_key
from agentkit.settings import SettingsError

CHANNEL = "agentkit:sessions"
RETRY_SECONDS = 1.0


class Notifier:
    """With a Redis address, it also rings in the other workers."""

    def __init__(self, redis_url: str = "") -> None:
        self._listeners: dict[str, set[Callable[[], object]]] = {}
        self._lock, self._closed, self._has_news = Lock(), Event(), Event()
        self._to_send: set[str] = set()
        self._redis = _redis_client(redis_url) if redis_url else None
        for work in (self._send, self._receive) * bool(self._redis):
            Thread(target=self._repeat_until_closed, args=[work], daemon=True).start()

    def notify(self, session_id: str) -> None:
        """It never waits, so no run does."""
        self._notify_local_listeners(session_id)
        if self._redis:
            with self._lock:
                self._to_send.add(session_id)
            self._has_news.set()

    @contextmanager
    def listening(self, session_id: str) -> Iterator[asyncio.Event]:
        has_news, loop = asyncio.Event(), asyncio.get_running_loop()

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
        except Exception:  # redis is an extra, so its errors cannot be named here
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
        self._has_news.wait(RETRY_SECONDS)
        self._has_news.clear()
        with self._lock:
            sessions, self._to_send = self._to_send, set()
        for session_id in sessions:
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
        quick = {"socket_timeout": 2, "socket_connect_timeout": 2, "retry": Retry(NoBackoff(), 0)}
        return redis.Redis.from_url(url, **quick)
    except ImportError:
        raise SettingsError("Redis is an extra: use `uv run --extra redis agentkit`.") from None
    except ValueError:
        raise SettingsError("AGENTKIT_REDIS_URL must be like redis://host:6379.") from None
