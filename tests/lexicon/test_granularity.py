import pickle

import pytest
from sqlalchemy import text

from jcoref.lexicon.durations import read_durations
from jcoref.lexicon.granularity import Granularity
from jcoref.lexicon.number import number_clue
from jcoref.lexicon.ontology import CLASSES


@pytest.mark.parametrize(
    ("slot", "lemma", "words", "name_type", "quantity", "expected"),
    [
        ("human", "soldier", "20 soldiers", None, 20, "gran_person"),
        ("human", "committee", "the committee", None, None, "gran_group"),
        ("human", "quorvex", "Quorvex", "ORG", None, "gran_group"),
        ("human", "bush", "Reggie Bush", "PERSON", None, "gran_person"),
        ("human", "she", "she", None, None, "gran_person"),
        ("location", "hospital", "at a hospital", None, None, "gran_street"),
        ("location", "york", "in New York City", "GPE", None, "gran_city"),
        ("location", "africa", "South Africa", "GPE", None, "gran_country"),
        ("location", "africa", "in East Africa", "LOC", None, "gran_continent"),
        ("location", "turkey", "Turkey", "GPE", None, "gran_country"),
        ("location", "varnholt", "Varnholt", "GPE", None, "gran_city"),
        ("location", "county", "Howard County", "GPE", None, "gran_city"),
        ("time", "tuesday", "on Tuesday", "DATE", None, "gran_day"),
        ("time", "morning", "Tuesday morning", "TIME", None, "gran_hr"),
        ("time", "a.m.", "at 3:15 a.m.", "TIME", None, "gran_min"),
        ("time", "june", "June 15, 2014", "DATE", 15, "gran_day"),
        ("time", "2014-06-15", "2014-06-15", "DATE", None, "gran_day"),
        ("time", "2014", "in June 2014", "DATE", None, "gran_month"),
        ("time", "2014", "in 2014", "DATE", None, "gran_year"),
        ("time", "hour", "48 hours", "TIME", 48, "gran_day"),
        ("time", "month", "four months", "DATE", 4, "gran_season"),
        ("time", "year", "5,000 years", "DATE", 5000, "gran_thousands_years"),
        ("time", "after", "a few hours after", None, None, "gran_hr"),
        ("time", "second", "the second", None, None, None),
        ("time", "second", "a second", None, None, "gran_second"),
        ("location", "head", "in the head", None, None, None),
        ("nonhuman", "car", "a car", None, None, None),
        ("action", "explode", "exploded", None, None, "seconds"),
        ("action", "governance", "governance", None, None, "years"),
    ],
)
def test_a_mention_gets_its_grain(slot, lemma, words, name_type, quantity, expected):
    assert Granularity.shipped().of_mention(slot, lemma, words, name_type, quantity) == expected


@pytest.mark.parametrize(
    ("tagged", "expected"),
    [
        ("20/CD soldiers/NNS", "multiple"),
        ("one/CD soldier/NN", "single"),
        ("three/CD dead/JJ", "multiple"),
        ("police/NN patrol/NN cars/NNS", "single"),
        ("patrol/NN cars/NNS", "multiple"),
        ("They/PRP", "multiple"),
        ("here/RB", None),
    ],
)
def test_number_clues(tagged, expected):
    assert number_clue([tuple(word.split("/")) for word in tagged.split()]) == expected


def in_use(database):
    with database.begin() as connection:
        return pickle.loads(pickle.dumps(Granularity.stored(connection)))


def test_all_fifteen_classes_are_stored(database):
    assert in_use(database) == Granularity.shipped()
    with database.read() as connection:
        stored = set(connection.scalars(text("SELECT class FROM granularity_synsets")))
    assert stored == set(CLASSES)
    assert len(stored) == 15


@pytest.mark.parametrize("options", [[], ["--expanded"]])
def test_an_export_imports_as_the_same_ontology(cli, database, tmp_path, options):
    exported = cli("granularity", "export", *options).stdout
    assert 'eng-30-08160276-n,gran_group,"citizenry_1,people_2"\n' in exported
    assert 'eng-30-08898002-n,gran_country,"Upper_Egypt_1"\n' in exported
    (tmp_path / "own.csv").write_text(exported)
    assert cli("granularity", "import", tmp_path / "own.csv").exit_code == 0
    assert in_use(database) == Granularity.shipped()
    assert cli("granularity", "export", *options).stdout == exported


def test_a_users_ontology_is_used_until_it_is_reset(cli, database, tmp_path):
    saved = "\ufeffMy classes;;\r\nSynset;Class\r\n\r\neng-30-00007846-n;GRAN_GROUP;person_1\r\n"
    (tmp_path / "own.csv").write_text(saved)
    assert cli("granularity", "import", tmp_path / "own.csv").exit_code == 0
    assert in_use(database).of_mention("human", "soldier", "a soldier", None) == "gran_group"
    assert in_use(database).of_mention("location", "hospital", "a hospital", None) is None
    cli("granularity", "reset")
    assert in_use(database) == Granularity.shipped()


@pytest.mark.parametrize(
    ("command", "content", "cause"),
    [
        ("import", "eng-30-00007846-n,gran_person\neng-30-00007847-n,gran_group", "line 2"),
        ("import", "eng-31-00007846-n,gran_person", "WordNet 3.0"),
        ("import", "eng-30-00007846-n,gran_galaxy", "gran_galaxy"),
        ("import", "eng-30-00007846-n,gran_person\neng-30-00007846-n,gran_group", "already"),
        ("import", "", "no line like"),
        ("import", "en-30-0007846-n,gran_person\neng-30-08160276-n,gran_group", "line 1"),
        ("durations", "walk hours\nrun,hours", "line 1"),
        ("durations", "run,hours\nwalk,ages", "line 2"),
        ("durations", "walk,ages\nrun,hours", "line 1"),
        ("durations", "EVENT=to run,ID=e1-0,PATTERNS=1,DISTR=[0.5;0.5;]", "eight numbers"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(cli, tmp_path, command, content, cause):
    (tmp_path / "own.csv").write_text(content)
    outcome = cli("granularity", command, tmp_path / "own.csv")
    assert outcome.exit_code == 1
    assert "own.csv" in outcome.stderr
    assert cause in outcome.stderr


def test_gusevs_format_replaces_the_durations(cli, database, tmp_path):
    (tmp_path / "lexicon").write_text(
        "EVENT=to explode,ID=e1-0,PATTERNS=2,DISTR=[0.1;0.6;0.1;0.1;0.1;0.0;0.0;0.0;]\n"
        "EVENT=to explode,ID=e1-1,OBJ=myth,PATTERNS=1,DISTR=[0;0;0;0;0;0;1;0;]\n"
        "EVENT=to hum,ID=e2-0,PATTERNS=0\n"
    )
    report = cli("granularity", "durations", tmp_path / "lexicon", "--format", "json").json()
    assert report == {"lemmas": 1, "also_shipped": 1, "same_level": 0, "within_one_level": 1}
    assert in_use(database).durations == {"explode": "minutes"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("header", ["", "Predicate\tDuration\r\n", "Ours\nlemma,how long\n"])
def test_no_duration_is_lost_however_the_table_was_saved(tmp_path, header, encoding):
    (tmp_path / "own.csv").write_text(f"{header}event\tdays\r\nCheck_In\tMinutes", encoding)
    assert read_durations(tmp_path / "own.csv") == {"event": "days", "check in": "minutes"}
