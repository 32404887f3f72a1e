import pytest

from tests.selection import POSTGRES, RELEASE


@pytest.mark.parametrize("listed", [*POSTGRES, *RELEASE])
def test_every_listed_test_exists(listed, pytestconfig):
    """A renamed file would otherwise leave the run on PostgreSQL unnoticed."""
    name, _, function = listed.partition("::")
    path = pytestconfig.rootpath / name
    files = path.rglob("test_*.py") if path.is_dir() else [path]
    assert any(f"def {function or 'test_'}" in file.read_text(encoding="utf-8") for file in files)
