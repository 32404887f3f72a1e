"""Django's PostgreSQL backend, with a pool that is back within a second or two of its server."""

from typing import Any

import psycopg
from django.db.backends.postgresql import base
from psycopg_pool import ConnectionPool


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, settings_dict: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        # By default the pool backs off for five minutes. This restarts its attempts every second.
        settings_dict["OPTIONS"]["pool"] |= {"reconnect_timeout": 1, "reconnect_failed": ConnectionPool.check}
        super().__init__(settings_dict, *args, **kwargs)

    def get_new_connection(self, conn_params: dict[str, Any]) -> psycopg.Connection:
        connection = super().get_new_connection(conn_params)
        if self.pool is None:
            return connection
        try:
            ConnectionPool.check_connection(connection)
        except psycopg.OperationalError:
            # A restart ends them all. The pool's own check would try each, after ever longer pauses.
            self.pool.drain()
            self.pool.putconn(connection)
            return super().get_new_connection(conn_params)
        return connection
