import gzip
import sqlite3
import threading
from contextlib import closing
from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import JSON, Text, cast, null, select

from pipeline.errors import UsageError, VedetteError
from pipeline.operations.backups import backup, restore
from pipeline.runs import recording
from pipeline.store import labels, state
from pipeline.store.tables import metadata

SAMPLES = {
    int: 1,
    float: 0.1 + 0.2,
    bool: True,
    str: 'a "b", \\N\r\n\\.\n\tノルヴェイン 😀',
    bytes: bytes(range(256)),
    date: date(2026, 3, 29),
    datetime: datetime(2026, 3, 29, 1, 30, 0, 123456, UTC),
}


def fill_every_table(home):
    """One row with every column set and, where the key allows, one with all that may be null."""

    def sample(column):
        kind = getattr(column.type, "impl_instance", column.type)
        return {"a": [None, 1.5, "é\\"]} if isinstance(kind, JSON) else SAMPLES[kind.python_type]

    def second(column):
        return null() if column.nullable else {int: 2, str: ""}.get(type(sample(column)), sample(column))

    with home.db.write() as connection:
        for table in metadata.sorted_tables:
            for value in (sample, second):
                connection.execute(table.insert().values({column.name: value(column) for column in table.columns}))


def contents(home):
    def rows(table):
        columns = (cast(column, Text) if isinstance(column.type, JSON) else column for column in table.columns)
        return sorted(map(tuple, connection.execute(select(*columns))), key=repr)

    with home.db.read() as connection:
        return {name: rows(table) for name, table in metadata.tables.items()}


@pytest.fixture(params=["to sqlite", "to postgresql"])
def target(request, make_home):
    if request.param == "to sqlite":
        return make_home()
    return make_home(database=request.getfixturevalue("postgres").new_database())


def test_every_table_survives_between_any_two_databases(home, target):
    fill_every_table(home)
    restore(target, backup(home))
    assert contents(target) == contents(home)
    assert all(len(rows) == 2 for rows in contents(target).values())


def test_a_restored_home_carries_on(home, target):
    home.add({"title": "Norvane buys Quillon", "relevant": True}, {"title": "Quillon moves house"})
    file = home.run("backup").stdout.strip()
    assert "2 items, 1 votes" in target.run("restore", file).stderr
    assert target.exported() == home.exported()
    target.add({"title": "Norvane sells Quillon", "relevant": False})
    assert len(target.exported()) == 3


def test_any_text_reaches_postgresql(make_home, postgres, tmp_path_factory):
    source, target = make_home(), make_home(database=postgres.new_database())
    source.add({"title": "Norvane"})

    @given(st.lists(st.text(st.sampled_from('\\.N",\r\n\t\0 é') | st.characters(codec="utf-8")), min_size=20))
    def check(authors):
        with source.db.write() as connection:
            for author in authors:
                labels.add(connection, author, [(1, None)])

    check()
    restore(target, backup(source))
    written, read = ([row[2] for row in sorted(contents(each)["labels"])] for each in (source, target))
    assert read == [author.replace("\0", "") for author in written]


def test_a_backup_taken_during_writes_is_of_one_moment(home, make_home, tmp_path):
    home.add({"title": "Norvane"})
    begun, stop = threading.Event(), threading.Event()

    def write():
        while not stop.is_set():
            with home.db.write() as connection:
                labels.add(connection, "ana", [(1, None)])
                state.put(connection, "votes", (state.get(connection, "votes") or 0) + 1)
            begun.set()

    writer = threading.Thread(target=write)
    writer.start()
    try:
        assert begun.wait(60)
        files = [backup(home, tmp_path / f"{number}.backup") for number in range(3)]
    finally:
        stop.set()
        writer.join()
    for file in files:
        votes = restore(copy := make_home(), file)["votes"]
        with copy.db.read() as connection:
            assert state.get(connection, "votes") == votes > 0


def test_a_backup_is_one_private_file_and_overwrites_nothing(home, tmp_path):
    (folder := tmp_path / "a b?c#%41").mkdir()
    file = backup(home, folder)
    restore(home, file)
    assert list(folder.iterdir()) == [file]
    assert file.stat().st_mode & 0o777 == 0o600
    with pytest.raises(UsageError, match="never overwrites"):
        backup(home, file)
    with pytest.raises(VedetteError, match="No such file"):
        backup(home, tmp_path / "missing" / "file")


def test_data_is_replaced_only_when_asked_and_idle(home):
    home.add({"title": "Kept"})
    file = backup(home)
    home.add({"title": "Later"})
    with pytest.raises(UsageError, match="--replace"):
        restore(home, file)
    with recording(home, "collect"), pytest.raises(VedetteError, match="`vedette collect` is running"):
        restore(home, file, replace=True)
    assert len(home.exported()) == 2
    restore(home, file, replace=True)
    assert [item["title"] for item in home.exported()] == ["Kept"]


@pytest.mark.parametrize(
    "spoil", [lambda whole: whole[: len(whole) // 2], gzip.compress, lambda _: b"", lambda _: b"url,title\n" * 99]
)
def test_a_spoilt_file_changes_nothing(make_home, spoil):
    home = make_home()
    home.add({"title": "Kept"})
    file = backup(home)
    file.write_bytes(spoil(file.read_bytes()))
    with pytest.raises(UsageError, match="not a whole Vedette backup"):
        restore(home, file, replace=True)
    assert len(home.exported()) == 1


def test_a_restore_that_fails_half_way_changes_nothing(make_home, postgres):
    source, target = make_home(), make_home(database=postgres.new_database())
    source.add({"title": "New", "relevant": True})
    target.add({"title": "Kept"})
    with closing(sqlite3.connect(file := backup(source))) as edited, edited:
        edited.execute("UPDATE labels SET item_id = 99")
    with pytest.raises(VedetteError, match="Nothing was restored"):
        restore(target, file, replace=True)
    assert [item["title"] for item in target.exported()] == ["Kept"]


def test_a_backup_from_a_newer_version_is_refused(make_home):
    with closing(sqlite3.connect(file := backup(make_home()))) as edited:
        edited.execute("PRAGMA user_version = 9999")
    with pytest.raises(UsageError, match="newer version"):
        restore(make_home(), file)


def test_a_ruined_database_is_told_how_to_recover(make_home):
    file, ruined = backup(make_home()), make_home()
    (ruined.path / "vedette.db").write_bytes(b"ruined" * 999)
    with pytest.raises(VedetteError, match="Move the home's"):
        restore(ruined, file, replace=True)
