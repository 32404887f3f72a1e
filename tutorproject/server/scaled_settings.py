"""The settings that differ once REDIS_URL is set. docs/operators/scaling.md gives the reasoning."""

from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

PACKAGES = ["celery", "channels_redis", "psycopg", "psycopg_pool", "redis"]


def require_scaled_set_up(redis_url: str, database: dict[str, Any]) -> None:
    if urlsplit(redis_url).scheme not in {"redis", "rediss"}:
        raise ImproperlyConfigured("REDIS_URL must look like redis://localhost:6379/0.")
    if database.get("ENGINE") != "django.db.backends.postgresql":
        raise ImproperlyConfigured(
            "REDIS_URL turns on the scaled mode, which needs PostgreSQL: "
            "set DATABASE_URL to postgres://…, or unset REDIS_URL."
        )
    if not all(map(find_spec, PACKAGES)):
        raise ImproperlyConfigured("REDIS_URL needs the scale extra: pip install 'tutorgate[scale]'.")


def pooled(database: dict[str, Any], size: float | None) -> dict[str, Any]:
    if size is not None and size < 4:
        raise ImproperlyConfigured("DATABASE_POOL_SIZE must be at least 4.")
    pool = {"min_size": 2, "max_size": int(size or 12), "timeout": 15}
    options = {"connect_timeout": 2, **database.get("OPTIONS", {}), "pool": pool}
    return {**database, "ENGINE": "core.database.postgresql", "CONN_MAX_AGE": 0, "OPTIONS": options}


def layer_between_processes(redis_url: str) -> dict[str, Any]:
    # With redis 8's default timeout, a connection that only listens is dropped within seconds.
    host = {"address": redis_url, "socket_timeout": 15, "socket_connect_timeout": 1}
    # Publishing ignores Redis's database numbers, so the number goes into the name.
    prefix = f"tutorgate{urlsplit(redis_url).path.strip('/') or 0}"
    return {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [host], "prefix": prefix},
    }
