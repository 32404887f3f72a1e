"""The `tutorgate` command, which is also `manage.py`."""

import atexit
import gc
import io
import os
import sqlite3
import sys
from contextlib import ExitStack
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from core.database import full_disk
from core.processes.logs import log_what_python_would_print
from core.processes.priority import lower_priority
from tutorproject.server import home_lock, home_marks
from tutorproject.server.environment import IN_CHECKOUT, load_environment

# Their standard error is a log. Any other command's is read by the person who ran it.
SERVICES = {"serve", "worker", "run_child_worker"}
# Django's own commands that work on the school's data. Ours say so with `needs_database`.
USING_THE_SCHOOL = {"changepassword", "createsuperuser", "dbshell", "dumpdata", "shell"}


def main() -> None:
    collect_garbage_less_often()
    _refuse_name_clash()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")
    try:
        home = load_environment(demo=sys.argv[1:2] == ["serve"] and "--demo" in sys.argv)
    except OSError as error:
        sys.exit(f"The data folder (TUTORGATE_HOME) cannot be used: {error}")
    if not SERVICES.intersection(sys.argv[1:2]) and any(home.glob("workers/*.json")):
        lower_priority()  # A server is running, perhaps with a lesson.
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tutorproject.settings")

    from django.conf import settings
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    try:
        __import__(os.environ["DJANGO_SETTINGS_MODULE"])
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    if SERVICES.intersection(sys.argv[1:2]) and not settings.DEBUG:
        log_what_python_would_print()
    try:
        with _sharing(home):
            _refuse_half_a_school(home)
            if _uses_the_school():
                _replay_journal()
            execute_from_command_line()
            if sys.argv[1:2] == ["migrate"]:
                _replay_journal()
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would flush again at exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        if full_disk.caused(error):
            sys.exit("The disk is full: free some space, then run the command again.")
        raise


def collect_garbage_less_often() -> None:
    """Imports and migrations create long-lived objects, which make frequent garbage collection a waste."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)  # Skip the collection at exit too.


def _sharing(home: Path) -> ExitStack:
    """Keep `restore` away while this command runs."""
    stack = ExitStack()
    try:
        if sys.argv[1:2] not in (["restore"], ["move_to_postgres"]):
            stack.enter_context(home_lock.shared(home))
    except home_lock.Held:
        sys.exit("The data folder is being restored or moved. Try again when that has ended.")
    except sqlite3.Error:
        pass  # A folder that cannot be written to is for the command to report, or for `doctor`.
    return stack


def _refuse_half_a_school(home: Path) -> None:
    if sys.argv[1:2] != ["restore"] and (backup := home_marks.unfinished_restore(home)):
        sys.exit(f'A restore was interrupted. To finish it, run: tutorgate restore "{backup}" --replace')


def _uses_the_school() -> bool:
    import django
    from django.core.management import get_commands, load_command_class

    django.setup()
    name = "".join(sys.argv[1:2])
    if name in USING_THE_SCHOOL:
        return True
    app = get_commands().get(name)
    return bool(app and getattr(load_command_class(app, name), "needs_database", False))


def _replay_journal() -> None:
    """Someone may have put an older database back by hand."""
    from django.db import DatabaseError
    from django.utils import translation

    from core.processes.commands import has_pending_migrations
    from tutorproject.backups import replay

    try:
        if replay.is_in_step() or has_pending_migrations():
            return
    except DatabaseError:  # It is away, or has no tables yet. That is for the command to report.
        return
    with translation.override("en"):
        for line in replay.replay_journal().in_words():
            sys.stderr.write(f"{line}\n")


def _refuse_name_clash() -> None:
    if IN_CHECKOUT:
        return
    try:
        distribution("openai-agents")
    except PackageNotFoundError:
        return
    sys.exit(
        "The openai-agents package also uses the import name 'agents': "
        "install TutorGate in a virtual environment of its own."
    )
