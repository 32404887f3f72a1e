"""Fictional, model-written documents."""

import pytest

from knowledge.library.actions import add_document, record_reading
from knowledge.library.chunking import split
from knowledge.library.models import Library
from knowledge.library.reading import read

OTTER = """
# 수달 적금

가입 대상: 만 14세 이상의 개인

가입 기간: 12개월

기본금리는 연 3.0%입니다.

## 우대금리

자동이체로 넣으면 우대금리 연 0.5%p를 드립니다.
"""


@pytest.fixture
def library(teacher, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return Library.objects.create(name="Money", owner=teacher)


@pytest.fixture
def read_in():
    """As the reading job does, but without its child process."""

    def record(document):
        reading = read(document.name, document.file.read())
        document.file.close()
        record_reading(document, reading, split(reading.blocks), "")
        return document

    return record


@pytest.fixture
def add(library, read_in):
    return lambda name, text: read_in(add_document(library, name, text.encode()))


@pytest.fixture
def otter_text():
    return OTTER


@pytest.fixture
def otter(add):
    return add("수달 적금 상품설명서.md", OTTER).paper
