"""`jcoref names import` and `names list`, on files as people save them."""

import pytest

from jcoref.resolve.names.choice import Name
from jcoref.resolve.names.listed import NameList

EXPECTED = [
    {"id": "007", "name": "Nicolás Maduro", "type": "person", "aliases": []},
    {"id": "C-1", "name": "Acme, Inc.", "type": "organisation", "aliases": ["ACM", "Acme Tools"]},
]


def listed(cli):
    rows = cli("names", "list", "--format", "json").json()
    return [{key: row[key] for key in EXPECTED[0]} for row in rows]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        (
            "utf-8",
            'id,name,aliases,type\n007,Nicolás Maduro,,person\nC-1,"Acme, Inc.",ACM|Acme Tools,org',
        ),
        (
            "utf-8-sig",
            "Watch list;;;\r\n\r\nType;Entity ID;Name;Alias 1;Alias 2\r\n"
            "Person;007; Nicolás  Maduro ;;\r\n;;;;\r\nCompany;C-1;Acme, Inc.;ACM;Acme Tools\r\n",
        ),
        (
            "utf-16",
            "ID\tNAME\tTYPE\nC-1\tAcme, Inc.\tORG\n007\tNicolás Maduro\tPER\nC-1\tACM\t\n"
            "C-1\tAcme Tools\t\n",
        ),
    ],
)
def test_a_list_is_read_however_it_was_saved(cli, tmp_path, encoding, text):
    path = tmp_path / "names.csv"
    path.write_bytes(text.encode(encoding))
    assert cli("names", "import", path).exit_code == 0
    assert listed(cli) == EXPECTED
    path.write_text(cli("names", "list", "--format", "csv").stdout, encoding="utf-8")
    assert "2 unchanged" in cli("names", "import", path).stderr


def test_ids_and_accents_are_read_as_they_were_meant(cli, tmp_path):
    path = tmp_path / "names.csv"
    path.write_text("id,name\n12.0,Zoe\u0308 Brandt\n", encoding="utf-8")
    cli("names", "import", path)
    assert [(row["id"], row["name"]) for row in listed(cli)] == [("12", "Zo\xeb Brandt")]


def test_a_bad_list_is_refused_whole_with_its_line(cli, tmp_path):
    path, start = tmp_path / "names.csv", "id,name,aliases,type\n1,Anna Lund,,person\n"
    for text, message in [
        ("", "names.csv: needs one column `id`"),
        ("who,what\na,b\n", "Its columns: who, what"),
        (start + ",Maria Keller,,\n", "names.csv:3: has no ID"),
        (start + "2,,,\n", "names.csv:3: has no name"),
        (start + "2,???,,\n", "names.csv:3: '???' is no name"),
        (start + "2,Acme,,ship\n", "names.csv:3: has the type 'ship'"),
        (start + "1,Lund,,place\n", "names.csv:3: the ID '1' has the type place here"),
        (start + '2,Acme,"ACM, Acme Tools",\n', "names.csv:3: has a comma in the aliases"),
        (start + "2,Acme,ACM,org,more\n", "names.csv:3: has 5 cells"),
        (start + f"2,{'a' * 501},,\n", "names.csv:3: has a name or an ID of more than 500"),
    ]:
        path.write_text(text, encoding="utf-8")
        outcome = cli("names", "import", path)
        assert outcome.exit_code == 1
        assert message in outcome.stderr
    assert listed(cli) == []


def test_an_organisation_binds_a_name_that_the_tagger_gave_no_type(cli, database, tmp_path):
    (tmp_path / "names.csv").write_text("id,name,type\n1,Halvex Inc.,company\n")
    cli("names", "import", tmp_path / "names.csv")
    names = [Name("Halvex", kind) for kind in ("organisation", None, "place")]
    with database.read() as connection:
        found = NameList(connection, names)
    assert [len(found.entries(name)) for name in names] == [1, 1, 0]
