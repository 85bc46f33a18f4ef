from contextlib import closing
from pathlib import Path

from agent_profile.onec.index import store
from tests.support.indexed import indexed


def test_the_index_is_rebuilt_while_another_process_has_it_open(demo, monkeypatch):
    def refuse_as_windows_does(path, missing_ok=False):
        raise PermissionError(13, "The file is being used by another process", str(path))

    index = indexed(demo)
    before = index.totals()
    with closing(store.connect(index.path)) as other:
        other.execute("BEGIN")
        files = other.execute("SELECT count(*) FROM files").fetchone()
        with monkeypatch.context() as patch:
            patch.setattr(Path, "unlink", refuse_as_windows_does)
            assert index.update(rebuild=True) == files[0]
        other.execute("COMMIT")
        assert other.execute("SELECT count(*) FROM files").fetchone() == files
        assert other.execute("PRAGMA journal_mode").fetchone() == ("wal",)
    assert index.totals() == before
