import ast
import re
import subprocess
import sys

import pytest
from django.core.management import call_command
from django.core.management.base import SystemCheckError

from classroom.gate.actions import reviews
from tests.server import MANAGE, environment

APPS = ["agents", "classroom", "knowledge", "research", "tracing", "tutorproject"]
# A worker loads only what Django's set-up does. A handler that a view's import registers is of no use to it.
IN_A_NEW_PROCESS = """
import sys, django
django.setup()
from core.jobs import checks, runner
in_a_worker = set(runner._handlers)
assert checks.check_handlers() == []
assert set(runner._handlers) == in_a_worker, set(runner._handlers) - in_a_worker
assert set(sys.argv[1:]) <= set(sys.modules), set(sys.argv[1:]) - set(sys.modules)
"""


def test_a_job_name_with_no_handler_fails_the_system_check(monkeypatch):
    call_command("check")
    monkeypatch.setattr(reviews, "PLANTED_JOB", "classroom.planted", raising=False)
    with pytest.raises(SystemCheckError, match=r"reviews\.PLANTED_JOB.*'classroom\.planted' has no handler"):
        call_command("check")


def test_the_check_sees_every_job_that_is_enqueued(tmp_path):
    modules = set()
    for path in (path for app in APPS for path in (MANAGE.parent / app).rglob("*.py")):
        source = path.read_text(encoding="utf-8")
        for node in ast.walk(ast.parse(source)) if "enqueue(" in source else []:
            if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] == "enqueue":
                call = f"{ast.unparse(node.func)}({ast.unparse(node.args[0])}"
                assert re.fullmatch(r"enqueue\(\w+_JOB", call), f"{path}: {call}"
                parts = path.relative_to(MANAGE.parent).with_suffix("").parts
                modules.add(".".join(parts).removesuffix(".__init__"))
    assert reviews.__name__ in modules

    result = subprocess.run(
        [sys.executable, "-c", IN_A_NEW_PROCESS, *modules],
        env=environment(tmp_path, DJANGO_SETTINGS_MODULE="tutorproject.settings"),
        cwd=MANAGE.parent,
        capture_output=True,
        encoding="utf-8",
    )
    assert result.returncode == 0, result.stderr
