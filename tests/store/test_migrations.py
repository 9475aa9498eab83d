from concurrent.futures import ThreadPoolExecutor

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from pipeline.store.migrations import HEAD, VERSION_TABLE, alembic_config
from pipeline.store.tables import metadata


def test_the_migrations_build_the_tables_that_the_code_expects(home):
    with home.db.read() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
        assert compare_metadata(context, metadata) == []
        assert context.get_current_revision() == HEAD
        assert ScriptDirectory.from_config(alembic_config(connection)).get_current_head() == HEAD


def test_a_database_from_a_newer_version_is_refused(home):
    with home.db.write() as connection:
        connection.exec_driver_sql(f"UPDATE {VERSION_TABLE} SET version_num = '9999'")
    assert "written by a newer version of Vedette" in home.run("status", status=1).stderr


def test_commands_that_start_together_on_a_new_database_all_succeed(home):
    with ThreadPoolExecutor(4) as pool:
        exports = list(pool.map(lambda _: home.run("export", "--format", "jsonl").stdout, range(4)))
    assert exports == [""] * 4
