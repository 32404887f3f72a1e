"""The database itself notices edits, so bulk writes, raw SQL and other processes cannot slip past.

In the edit's own transaction, a trigger replaces the last `GraphChange` with a new one, so that the copy
is not read again until it has been rebuilt.
"""

from itertools import product

from django.db import connection, transaction

from core.database.triggers import ensure_postgresql_trigger

_TABLES = ("knowledge_concept", "knowledge_prerequisite")
_OPERATIONS = ("insert", "update", "delete")

_SQLITE = """
    BEGIN
        DELETE FROM graph_copy_graphchange;
        INSERT INTO graph_copy_graphchange (id) VALUES (NULL);
    END
"""
# Skipping locked rows keeps two editors from waiting for each other.
_POSTGRESQL = """
    CREATE OR REPLACE FUNCTION graph_changed() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        DELETE FROM graph_copy_graphchange
        WHERE id IN (SELECT id FROM graph_copy_graphchange FOR UPDATE SKIP LOCKED);
        INSERT INTO graph_copy_graphchange DEFAULT VALUES;
        RETURN NULL;
    END $$
"""


@transaction.atomic
def install_triggers() -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            drop_triggers()
            for table, operation in product(_TABLES, _OPERATIONS):
                cursor.execute(f"CREATE TRIGGER {table}_{operation} AFTER {operation} ON {table} {_SQLITE}")
        else:
            cursor.execute(_POSTGRESQL)
            when = f"AFTER {' OR '.join(_OPERATIONS)} OR TRUNCATE"
            for table in _TABLES:
                ensure_postgresql_trigger("graph_changed", when, table, "EXECUTE FUNCTION graph_changed()")


def drop_triggers() -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            for table, operation in product(_TABLES, _OPERATIONS):
                cursor.execute(f"DROP TRIGGER IF EXISTS {table}_{operation}")
        else:
            cursor.execute("DROP FUNCTION IF EXISTS graph_changed CASCADE")
