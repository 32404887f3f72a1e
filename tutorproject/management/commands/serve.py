from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandError

from agents.calls.profiles import default_profile
from core.database.connections import one_process_at_a_time
from core.live.updates import MAX_MESSAGE_BYTES
from core.processes.commands import ProductCommand
from core.web import network
from tutorproject import demo
from tutorproject.backups import after_restore
from tutorproject.backups.first_entries import begin_journal
from tutorproject.backups.replay import replay_journal
from tutorproject.backups.snapshots import snapshot_database, taking_turns
from tutorproject.demo.study import seed_study_once, study_sign_ins
from tutorproject.server.first_run import first_sign_in
from tutorproject.server.reading_models import fetch_in_background
from tutorproject.server.tuning import (
    BACKLOG,
    IDLE_CONNECTION_SECONDS,
    tune_for_serving,
    use_the_faster_event_loop,
)
from tutorproject.server.workers import worker_for

# The only message that a page ever sends is its heartbeat.
MAX_INCOMING_FRAME_BYTES = 1024


class Command(ProductCommand):
    help = "Back up the database, migrate it, and serve pages, sockets and (without REDIS_URL) jobs."
    needs_database = False
    finishes_its_jobs = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets tablets on the network in")
        parser.add_argument("--port", type=int, default=8000, help="0 takes any free port")
        parser.add_argument("--demo", action="store_true", help="serve a simulated school")

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        if not 0 <= port <= 65535:
            raise CommandError("The port must be between 0 and 65535.")
        with taking_turns("starting"), one_process_at_a_time():
            snapshot_database()
            call_command("migrate", interactive=False, verbosity=0, backup=False)
            for line in [*replay_journal().in_words(), *after_restore.at_start()]:
                self.warn(line)
            begin_journal()
            if options["demo"]:
                demo.seed_once()
                seed_study_once()
            sign_ins = demo.sign_ins() + study_sign_ins() if options["demo"] else first_sign_in()
        self._serve(host, port, sign_ins)

    def _serve(self, host: str, port: int, sign_ins: list[tuple[str, str]]) -> None:
        use_the_faster_event_loop()
        # Importing Daphne installs its event loop, which no other command wants.
        from daphne.endpoints import build_endpoint_description_strings
        from daphne.server import Server

        from tutorproject.asgi import application
        from tutorproject.server.bounded_requests import bound_requests

        def on_ready() -> None:
            settings.LISTENING_ON = (host, server.listening_addresses[0][1])
            bound_requests(server.http_factory)
            server.http_factory.timeOut = IDLE_CONNECTION_SECONDS
            if worker:
                worker.start()
            fetch_in_background()
            self._print_banner(host, server.listening_addresses[0][1], sign_ins)

        worker = None if settings.REDIS_URL else worker_for()
        [endpoint] = build_endpoint_description_strings(host=host, port=port)
        server = Server(
            application,
            endpoints=[f"{endpoint}:backlog={BACKLOG}"],
            websocket_max_message_size=MAX_MESSAGE_BYTES,  # In either direction.
            websocket_max_frame_size=MAX_INCOMING_FRAME_BYTES,
            ready_callable=on_ready,
        )
        tune_for_serving()
        server.run()
        if not server.listening_addresses:
            raise CommandError(
                f"Cannot listen on {host}:{port}; if the port is in use, choose another with --port."
            )
        if worker:
            worker.stop()

    def _print_banner(self, host: str, port: int, sign_ins: list[tuple[str, str]]) -> None:
        served = network.origins_served(host, port)
        address = settings.PUBLIC_URL or served[0]
        rows = [
            ("Pupils 학생", f"{address}/"),
            ("Teachers 교사", f"{address}/admin/"),
            *([("Listening on", served[0])] if address != served[0] else []),
            ("Model", str(default_profile())),
            ("Data folder", str(settings.TUTORGATE_HOME)),
            *sign_ins,
        ]
        lines = ["TutorGate is running.", "", *(f"  {label}: {value}" for label, value in rows), ""]
        if network.is_loopback(served[0]):
            lines.append("Only this computer can connect. For tablets, add --host 0.0.0.0.")
        if settings.REDIS_URL:
            lines.append("This is the scaled mode: jobs wait for `tutorgate worker`.")
        self.stdout.write("\n".join([*lines, "Stop with Ctrl+C."]))
        self.stdout.flush()
