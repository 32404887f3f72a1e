"""The shared cache, which holds throttles and presence. While Redis is down, each process keeps its own."""

from collections.abc import Callable
from functools import cache
from typing import Any

from django.core.cache.backends.base import BaseCache
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from core.processes.redis_outage import Outage

TIMEOUT_SECONDS = 0.5

_outage = Outage("each process counts throttles and devices by itself")


class _RedisCache(RedisCache):
    def __init__(self, url: str, prefix: str) -> None:
        options: dict[str, Any] = {
            "socket_timeout": TIMEOUT_SECONDS,
            "socket_connect_timeout": TIMEOUT_SECONDS,
            "retry": Retry(NoBackoff(), 0),
        }
        super().__init__(url, {"KEY_PREFIX": prefix, "OPTIONS": options})
        self._counter = Redis.from_url(url, **options)

    def incr(self, key: Any, delta: int = 1, version: int | None = None) -> int:
        # Django looks and then adds. A count that lapsed in between would come back, and never lapse again.
        script = "return redis.call('EXISTS', KEYS[1]) == 1 and redis.call('INCRBY', KEYS[1], ARGV[1])"
        count: Any = self._counter.eval(script, 1, self.make_and_validate_key(key, version), str(delta))
        if count is None:
            raise ValueError(f"Key {key!r} not found.")
        return count


@cache
def _redis_cache(url: str, prefix: str) -> RedisCache:
    """One for the process: Django makes a backend, and so a connection, for every request under ASGI."""
    return _RedisCache(url, prefix)


def _with_fallback(operation: str) -> Callable[..., Any]:
    def attempt(self: "SharedCache", *args: Any, **kwargs: Any) -> Any:
        if not _outage.is_fresh:
            try:
                result = getattr(self.shared, operation)(*args, **kwargs)
            except RedisError as error:
                _outage.note(error)
            else:
                _outage.end()
                return result
        return getattr(self.own, operation)(*args, **kwargs)

    return attempt


class SharedCache(BaseCache):
    def __init__(self, url: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        self.shared = _redis_cache(url, self.key_prefix)
        self.own = LocMemCache("while Redis is down", params)

    add = _with_fallback("add")
    get = _with_fallback("get")
    get_many = _with_fallback("get_many")
    set = _with_fallback("set")
    touch = _with_fallback("touch")
    incr = _with_fallback("incr")
    delete = _with_fallback("delete")
    clear = _with_fallback("clear")
