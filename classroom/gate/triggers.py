"""Invariants that only a trigger can hold.

They are installed after every `migrate`, not by a migration, because SQLite silently drops a table's
triggers whenever a later migration rebuilds it.
"""

from dataclasses import dataclass

from django.db import connection, transaction

from core.database.triggers import ensure_postgresql_trigger

APPEND_ONLY = "The event log is append-only"


@dataclass(frozen=True)
class Trigger:
    """Aborts an operation when a condition, in SQL that both databases read, is true of a row."""

    name: str
    table: str
    operation: str
    condition: str
    message: str


TRIGGERS = [
    Trigger("event_no_update", "classroom_event", "UPDATE", "TRUE", APPEND_ONLY),
    Trigger("event_no_delete", "classroom_event", "DELETE", "TRUE", APPEND_ONLY),
    # This also stops INSERT OR REPLACE, whose deletions fire no trigger on SQLite.
    Trigger(
        "event_extends_chain",
        "classroom_event",
        "INSERT",
        """
        EXISTS (SELECT 1 FROM classroom_event WHERE id = NEW.id)
        OR NEW.serial <> 1 + COALESCE(
            (SELECT MAX(serial) FROM classroom_event WHERE classroom_id = NEW.classroom_id), 0)
        OR NEW.previous_hash <> COALESCE(
            (SELECT hash FROM classroom_event
             WHERE classroom_id = NEW.classroom_id AND serial = NEW.serial - 1), '')
        """,
        APPEND_ONLY,
    ),
    Trigger(
        "prompt_no_edit",
        "classroom_promptversion",
        "UPDATE",
        "NEW.text <> OLD.text AND NOT (NEW.text = '' AND NEW.redacted_at IS NOT NULL)",
        "A prompt can be redacted but never edited",
    ),
]

_SQLITE = """
    CREATE TRIGGER {name} BEFORE {operation} ON {table} WHEN {condition}
    BEGIN SELECT RAISE(ABORT, '{message}'); END
"""
_POSTGRESQL = """
    CREATE OR REPLACE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF {condition} THEN RAISE integrity_constraint_violation USING MESSAGE = '{message}'; END IF;
        RETURN NEW;
    END $$
"""


@transaction.atomic
def install_triggers() -> None:
    if "classroom_event" not in connection.introspection.table_names():
        return
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            drop_triggers()
            for trigger in TRIGGERS:
                cursor.execute(_SQLITE.format_map(vars(trigger)))
            return
        for trigger in TRIGGERS:
            cursor.execute(_POSTGRESQL.format_map(vars(trigger)))
            action = f"FOR EACH ROW EXECUTE FUNCTION {trigger.name}()"
            ensure_postgresql_trigger(trigger.name, f"BEFORE {trigger.operation}", trigger.table, action)
    refuse = "EXECUTE FUNCTION event_no_delete()"
    ensure_postgresql_trigger("event_no_truncate", "BEFORE TRUNCATE", "classroom_event", refuse)


def drop_triggers() -> None:
    drop = (
        "DROP TRIGGER IF EXISTS {}" if connection.vendor == "sqlite" else "DROP FUNCTION IF EXISTS {} CASCADE"
    )
    with connection.cursor() as cursor:
        for trigger in TRIGGERS:
            cursor.execute(drop.format(trigger.name))
