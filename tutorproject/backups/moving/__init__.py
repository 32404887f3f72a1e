"""Moving an embedded school's database to PostgreSQL: all of it, or nothing."""

from tutorproject.backups.moving.move import move_to_postgres

__all__ = ["move_to_postgres"]
