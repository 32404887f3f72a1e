"""The real `serve` command, in a process and a data folder of its own."""

import os
import re
import subprocess
import sys
from pathlib import Path

import httpx2

MANAGE = Path(__file__).parent.parent / "manage.py"
# scripts/check-install points this at an installed copy.
COMMAND = [os.environ["TUTORGATE_COMMAND"]] if "TUTORGATE_COMMAND" in os.environ else [sys.executable, MANAGE]
OURS = {"DJANGO_SETTINGS_MODULE", "DATABASE_URL", "REDIS_URL"}
# The stand-in imports `core` before manage.py starts, and must not get another checkout's.
PATHS = [
    Path(__file__).with_name("stand_in"),
    *([] if "TUTORGATE_COMMAND" in os.environ else [MANAGE.parent]),
]


def environment(home, **variables):
    inherited = {k: v for k, v in os.environ.items() if k not in OURS}
    without_models = {"READING_MODELS": "off", "PYTHONPATH": os.pathsep.join(map(str, PATHS))}
    return {**inherited, "TUTORGATE_HOME": str(home), **without_models, **variables}


def run_command(home, *arguments, **variables):
    return subprocess.run(
        [*COMMAND, *arguments],
        env=environment(home, **variables),
        cwd=home,
        capture_output=True,
        encoding="utf-8",
    )


class Server:
    def __init__(self, home, *arguments, port=0, **variables):
        self.home = home
        self.log = home / "server.log"
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*COMMAND, "serve", "--port", str(port), *arguments],
                env=environment(home, **variables),
                cwd=home,
                stdout=subprocess.PIPE,
                stderr=log,
                encoding="utf-8",
            )
        self.banner = ""
        while "Ctrl+C" not in self.banner:
            line = self.process.stdout.readline()
            assert line, self.log.read_text()
            self.banner += line
        self.port = int(re.findall(r"http://[\w.]+:(\d+)", self.banner)[-1])
        self.url = f"http://127.0.0.1:{self.port}"

    def browser(self, language=None, follow_redirects=True):
        return httpx2.Client(
            base_url=self.url,
            headers={"Accept-Language": language} if language else None,
            follow_redirects=follow_redirects,
            trust_env=False,
            timeout=60,  # Signing in hashes a password, on a core that other tests share.
        )

    def password_of(self, username):
        return re.search(rf"{username} / (\S+)", self.banner)[1]

    def codes(self, label):
        return re.findall(rf"{label} code: (\S+)", self.banner)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.terminate()
        self.process.communicate(timeout=60)
