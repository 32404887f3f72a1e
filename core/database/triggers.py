from django.db import connection


def ensure_postgresql_trigger(name: str, when: str, table: str, action: str) -> None:
    """One that exists is left alone, so a trigger whose definition changes needs a new name.

    Replacing it would lock its table, and a server that starts in mid-lesson could deadlock with the others.
    """
    working = "SELECT 1 FROM pg_trigger WHERE tgname = %s AND tgrelid = %s::regclass AND tgenabled <> 'D'"
    with connection.cursor() as cursor:
        if not cursor.execute(working, [name, table]).fetchone():
            cursor.execute(f"DROP TRIGGER IF EXISTS {name} ON {table}")
            cursor.execute(f"CREATE TRIGGER {name} {when} ON {table} {action}")
