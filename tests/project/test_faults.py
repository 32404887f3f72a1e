"""The fault harness's short run. It sets no time limits; the full run is in docs/benchmarks.md."""

import json
import subprocess
import sys

import pytest

from tests.server import MANAGE, environment

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="forks, and sends SIGKILL")


def drill(home, *arguments):
    result = subprocess.run(
        [sys.executable, MANAGE.parent / "benchmarks/faults.py", "--quick", "--json", *arguments],
        env=environment(home),
        capture_output=True,
        encoding="utf-8",
    )
    assert result.stdout, result.stderr
    report = json.loads(result.stdout)
    assert [breach for breach in report["breaches"] if not breach["planted"]] == []
    assert set(report["kills_by_stage"]) == {"submit", "review", "claim", "record"}
    return report


def test_the_embedded_mode_loses_nothing_and_every_check_finds_a_planted_breach(empty_home):
    report = drill(empty_home, "--plant", "--database", empty_home / "tutorgate.sqlite3")
    found = {breach["check"] for breach in report["breaches"]}
    assert found == {"lost", "twice", "stuck", "integrity", "chain", "pages"}


@pytest.mark.database
def test_the_scaled_mode_loses_nothing(redis_url, tmp_path):
    report = drill(tmp_path, "--mode", "scaled")
    assert set(report["recovery"]) == {"kill", "provider", "redis", "postgres"}
