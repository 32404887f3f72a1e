from zoneinfo import ZoneInfo

import pytest
from django.utils import translation

from core.tables import TableError
from tracing.attempts import uploads
from tracing.attempts.files import AttemptFile

HEADER = "student,skill,correct,timestamp\n"


def check(rows):
    return uploads.check_upload(
        (HEADER + rows).encode(), name="quiz.csv", zone=ZoneInfo("Asia/Seoul"), kept_ids=set()
    )


def take_every_file_for_large(monkeypatch):
    monkeypatch.setattr(uploads, "IN_PROCESS_BYTES", 0)
    monkeypatch.setattr(uploads, "read_attempts", None)  # Only another process can read one now.


def test_a_large_file_is_read_elsewhere_with_the_same_result(monkeypatch):
    rows = "1,분수,O,2025-03-14 09:30\n2,,1,\n3,분수,0,\n"
    expected = check(rows)
    take_every_file_for_large(monkeypatch)
    assert check(rows) == expected
    assert (len(AttemptFile.unpack(expected.packed_rows).rows), expected.skipped) == (2, 1)


def test_a_large_file_is_refused_in_the_same_words_and_rows(monkeypatch):
    def refusal():
        with translation.override("ko"), pytest.raises(TableError) as raised:
            check("S1,add,maybe,\nS1,add,0.5,\n")
        return str(raised.value), raised.value.errors

    expected = refusal()
    take_every_file_for_large(monkeypatch)
    assert refusal() == expected
    assert len(expected[1]) == 2


def test_a_reader_that_does_not_finish_refuses_the_file(monkeypatch):
    take_every_file_for_large(monkeypatch)
    monkeypatch.setattr(uploads, "TIME_LIMIT_SECONDS", 0)
    with pytest.raises(TableError, match=r"quiz\.csv: .* split it"):
        check("S1,add,1,\n")
