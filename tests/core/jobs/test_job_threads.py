import threading
from queue import SimpleQueue

from core.jobs import worker


def test_a_hanging_job_holds_up_no_other_and_idle_threads_leave(monkeypatch):
    monkeypatch.setattr(worker, "LINGER_SECONDS", 0.01)
    pool, ran_on, release = worker.LingeringThreads(), SimpleQueue(), threading.Event()
    pool.start(release.wait)
    for _ in range(2):
        pool.start(lambda: ran_on.put(threading.current_thread()))
        thread = ran_on.get(timeout=10)
        thread.join(10)
        assert not thread.is_alive()
    release.set()
