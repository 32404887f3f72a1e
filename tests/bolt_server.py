"""A real Bolt server on 127.0.0.1: ArcadeDB, in a child process that ends when its standard input closes."""

import atexit
import os
import socket
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

USERNAME, PASSWORD = "root", "only-for-tests"
READY = "The Bolt server is ready\n"


@cache
def bolt_settings():
    """Starts the server, once."""
    with socket.socket() as bolt, socket.socket() as http:
        bolt.bind(("127.0.0.1", 0))
        http.bind(("127.0.0.1", 0))
        ports = [str(each.getsockname()[1]) for each in (bolt, http)]
    folder = tempfile.TemporaryDirectory(prefix="tutorgate-bolt-")
    log = Path(folder.name) / "server.log"
    with log.open("w") as errors:
        process = subprocess.Popen(
            [sys.executable, "-P", __file__, *ports],
            cwd=folder.name,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
        )
    atexit.register(folder.cleanup)
    atexit.register(process.communicate)
    if READY not in process.stdout:
        raise RuntimeError(f"The Bolt server did not start. Is the dev extra installed?\n{log.read_text()}")
    return {
        "NEO4J_URI": f"bolt://127.0.0.1:{ports[0]}",
        "NEO4J_USERNAME": USERNAME,
        "NEO4J_PASSWORD": PASSWORD,
    }


def serve(bolt_port, http_port):
    from arcadedb_embedded.server import ArcadeDBServer

    config = {
        "host": "127.0.0.1",
        "http_port": http_port,
        "bolt_port": bolt_port,
        "server_plugins": "Bolt:com.arcadedb.bolt.BoltProtocolPlugin",
    }
    # The server does not live long enough to repay the optimising compiler.
    java = {"heap_size": "1g", "jvm_args": ["-XX:TieredStopAtLevel=1"]}
    server = ArcadeDBServer(str(Path.cwd()), PASSWORD, config, java)
    server.start()
    server.create_database("graph")
    print(f"\n{READY}", end="", flush=True)  # noqa: T201
    sys.stdin.read()
    os._exit(0)  # An orderly exit would wait for every open Bolt connection.


if __name__ == "__main__":
    serve(*map(int, sys.argv[1:]))
