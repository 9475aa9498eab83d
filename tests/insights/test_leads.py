import csv
import json

import pytest
from openpyxl import load_workbook

from pipeline.errors import UsageError
from pipeline.leads.marks import list_leads, mark, unmark
from pipeline.leads.suggestions import stored_suggestions, suggestions
from pipeline.operations.housekeeping import housekeeping
from tests.support.digests import publish
from tests.support.insights import news

TOWNS = ["Aldby", "Brenna", "Corvo", "Dunmere", "Elsk", "Farrow", "Gullin", "Harth", "Isker", "Jorvel"]


def listed(home, status=None):
    return [(lead.party, lead.note, lead.status, lead.author) for lead in list_leads(home, ["en"], status)]


def test_a_mark_keeps_what_is_not_changed_and_is_no_vote(home):
    (story,) = publish(home, news("Brellmann orders from Norvane", 20))
    mark(home, "ana", story, " Brellmann\n AG ", "Renewal in 2029")
    mark(home, "ben", story, status="Contacted")
    assert listed(home) == [("Brellmann AG", "Renewal in 2029", "contacted", "ben")]
    mark(home, "ben", story, note="")
    assert listed(home, "contacted") == [("Brellmann AG", "", "contacted", "ben")]
    assert [item["relevant"] for item in home.exported()] == [None]
    mark(home, "ben", story, status="dismissed")
    assert (listed(home), len(listed(home, "dismissed"))) == ([], 1)
    unmark(home, story)
    assert listed(home, "dismissed") == []


@pytest.mark.parametrize("wrong", [{"development": 99}, {"status": "hot"}, {"status": ""}, {"party": "x" * 301}])
def test_a_wrong_mark_is_refused(make_home, wrong):
    home = make_home()
    (story,) = publish(home, news("Brellmann orders from Norvane", 20))
    with pytest.raises(UsageError):
        mark(home, "ana", **{"development": story} | wrong)


def test_suggestions_start_from_the_interests_and_learn_from_the_marks(home):
    forms = [
        "Norvane wins a contract in {}",
        "Norvane pilot begins at the hospital of {}",
        "Norvane plants trees in {}",
    ]
    ids = publish(home, *(news(form.format(town), 20) for form in forms for town in TOWNS))
    contracts, pilots = ids[:10], ids[10:20]
    assert set(suggestions(home, 10).chances) == set(contracts)

    for pilot, contract in zip(pilots[:6], contracts[:6], strict=True):
        mark(home, "ana", pilot)
        mark(home, "ana", contract, status="dismissed")
    stored = stored_suggestions(home, 4)
    assert (set(stored.chances), stored.outdated) == (set(contracts[6:]), True)
    housekeeping(home)
    stored = stored_suggestions(home, 4)
    assert (set(stored.chances), stored.outdated) == (set(pilots[6:]), False)


def test_an_empty_home_has_no_suggestions(make_home):
    assert suggestions(make_home(), 5).chances == {}


def test_the_command_marks_lists_and_exports(make_home, tmp_path):
    home = make_home()
    story, other = publish(home, news("=Brellmann bestellt bei Norvane", 20, language="de"), news("Norvane wins", 21))
    home.run("leads", "mark", story, "--party", "=1+1", "--note", "云鹭; “x”")
    assert "=1+1" in home.run("leads").stdout
    assert [row["story"] for row in json.loads(home.run("leads", "suggest", "--json").stdout)] == [other]
    (row,) = csv.DictReader(home.run("leads", "--format", "csv").stdout.splitlines())
    assert (row["party"], row["note"], row["published"]) == ("'=1+1", "云鹭; “x”", "2027-03-20")
    home.run("leads", "--output", tmp_path / "leads.xlsx")
    cell = load_workbook(tmp_path / "leads.xlsx")["Leads"]["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
