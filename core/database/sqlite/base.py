import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.db.backends.sqlite3 import base

from core.database.sqlite import checkpoints


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(self._checkpoint_between_transactions)

    def get_new_connection(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        connection = super().get_new_connection(conn_params)
        checkpoints.take_over(connection)
        return connection

    def _checkpoint_between_transactions(self, execute: Callable[..., Any], *statement: Any) -> Any:
        if not self.connection.in_transaction:
            checkpoints.keep_log_small(Path(self.settings_dict["NAME"]))
        return execute(*statement)
