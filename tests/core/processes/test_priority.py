import subprocess
import sys

import pytest

SCRIPT = """
import os, subprocess, sys
from core import affinity

before = os.sched_getaffinity(0)
affinity.keep_to_one_core()
child = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
affinity.allow_all_cores(child.pid)
print(len(os.sched_getaffinity(0)), os.sched_getaffinity(child.pid) == before)
affinity.allow_other_cores(child.pid)
print(os.sched_getaffinity(child.pid) == (before - os.sched_getaffinity(0) or before))
child.communicate(b"\\n")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux is pinned")
def test_the_server_keeps_to_one_core_and_its_children_do_not():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT], text=True) == "1 True\nTrue\n"
