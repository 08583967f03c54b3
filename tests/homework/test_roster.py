"""Test reading class lists in the formats that editors, spreadsheets and gradebooks save."""

from pathlib import Path

import pytest

from xorcore.errors import InputError
from xorcore.homework.roster import read_roster

CLASS_LISTS = Path(__file__).parent.parent / "cases" / "class-lists"


@pytest.mark.parametrize(
    "text",
    [
        "s1\ns2\ns3",
        "\ufeff s1 \r\n\r\ns2\r\ns1\r\ns3\r\n,,\r\n",
        "id\ns1\ns2\ns3\n",
        "Kennung\ns1\ns2\ns3\n",
        "s1,Ann\ns2,Bo\ns3\ns1,Ann\n",
        'Name;Student ID\n"Lee; Ann";s1\nBo, Jr;s2\nCy;s3\nAnn Lee;s1\n',
        "sep=;\nClass list 2B\n\nUsername;Role\ns1;Student\ns2;Student\ns3;Student\n",
        "s1\tStudent\ns2\tStudent\ns3\tStudent\n",
        "First name,Last name,ID number,Email address\nA,L,,s1\nB,M,,s2\nC,N,,s3\n",
        "Values,,Other\nID,Name,Group\ns1,A,1\nID,Name,Group\ns2,B,1\ns3,C,2\n",
        "```\n| id | name |\n|---|---|\n| s1 | A |\n| s2 | B |\n| s3 | C |\n```",
        '"Student\nID",Notes\r\ns1,"late,\r\n""twice"""\r\ns2,""\r\ns3,"a\n\nb"',
        "Sid\ns1\ns2\ns3",
        's1,"12 High St\nFlat 3"\ns2,\ns3,',
        "s1|Ann\ns2|Bo\ns3|Cy",
        "First name,Last name,ID number,Username\nA,L,101,s1\nB,M,102,s2\nC,N,,s3\n",
        "id,username,email,idnumber\n7,s1,a@x.test,\n8,s2,b@x.test,\n9,s3,c@x.test,\n",
        "Last Name,Username,Student ID\nL,ann,s1\nM,bo,s2\nN,cy,s3\n",
        "Student,ID,SIS User ID,Quiz\n,,,Manual Posting\n Points Possible,,,10\n"
        'A,1,s1,\nB,2,s2,\nC,3,s3,\n"Student, Test",4,,',
        "ID,Student\n,Points Possible\ns1,A\ns2,B\ns3,C",
        "# Tuesday's group\ns1\ns2\ns3",
    ],
)
def test_each_format_gives_the_same_ids(text):
    assert read_roster(text).students == ["s1", "s2", "s3"]


@pytest.mark.parametrize(
    "ids",
    [
        ["007", "7", "7.1", "7.10", "7.000"],
        ["ann", "user", "sid"],
        ["Ann Lee", "bo2"],
        ["#1", "=A1", "<table>", 'a"b'],
        ["Sid", "Ann", "Bo"],
        ["sid", "ann2", "bo"],
        ["Sid"],
        ["jsmith", "s101", "s102", "s103"],
        ["JSMITH", "101", "102", "103"],
        ["Smith, John", "Smith, Mary", "de Vries, Jan", "King, Martin, Jr.", "Cher"],
    ],
)
def test_ids_are_read_verbatim(ids):
    assert read_roster("\n".join(ids)).students == ids


@pytest.mark.parametrize(
    ("name", "expected"), [("canvas.csv", ["S100234", "S100871"]), ("float-ids.csv", ["100234", "100871"])]
)
def test_an_export_gives_its_ids(name, expected):
    assert read_roster((CLASS_LISTS / name).read_text("utf-8")).students == expected


@pytest.mark.parametrize("header", ["Student ID", "Name", "Last name, First name"])
def test_a_name_with_a_comma_is_one_id_under_a_heading(header):
    assert read_roster(f"{header}\nSmith, John\nSmith, Mary").students == ["Smith, John", "Smith, Mary"]


def test_sid_beside_another_heading_is_a_heading():
    assert read_roster("Sid,Name\nab,Ann\ncd,Bo").students == ["ab", "cd"]


def test_a_username_before_a_name_is_a_column():
    assert read_roster("ann, Ann Lee\nbo, Bo Kim").students == ["ann", "bo"]


@pytest.mark.parametrize("space", [" ", "\xa0", " \xa0"], ids=ascii)
def test_a_long_run_of_spaces_is_read(space):
    padding = space * 30_000
    assert read_roster(f"{padding}s1\n{padding}\ns2{padding},Bo").students == ["s1", "s2"]


def test_description_lists_the_skipped_rows():
    assert read_roster("Week 3\nName,ID\nAnn,1\nAnn,1\nBo,2").describe() == (
        "2 students: “1”, “2”. The ids are the column “ID”. Left out as headings: “Week 3”. "
        "Left out 1 repeat."
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n \n", "has no ids"),
        ("id,name\n", "has no ids"),
        ("ann, bo, cy", "all on one line"),
        ("Lee,Ann\nLee,Bo\n", "Lines 1 and 2 .* both have the id “Lee”"),
        ("id,name\n1,Ann\n,Bo\n", "Line 3 .* has no id"),
        ("1.23457E+11\n", "rounded the id on line 1"),
        ('s1\n"s2\ns3', "line 2 .* quotation mark"),
        ('s1\n"s2\ns3"', "line 2 .* quotation mark"),
        ('s1\n"s2', "line 2 .* quotation mark"),
        ('id,name\n1,"Ann\n2,Bo\n3,"Cy"', "line 2 .* quotation mark"),
        ("id\nSmith,John\nSmith,Mary", "Lines 2 and 3 .* both have the id “Smith”"),
        ("Name,ID\nSmith, John,101\nLee, John,102", "Line 2 .* more cells than the header"),
        ("1E+11\n", "rounded the id on line 1"),
        ('id,notes\n1,"a\nb"\n,c\n', "Line 4 .* has no id"),
        ("s1\ns\x002", "line 2 .* control character"),
        ("s" * 101, "longer than 100"),
    ],
)
def test_invalid_class_list_error_names_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_roster(text)


def test_the_limit_counts_students_and_not_lines():
    ids = "\n".join(map(str, range(5_000)))
    assert len(read_roster(f"id\n{ids}\n{ids}").students) == 5_000
    with pytest.raises(InputError, match="5,001 students, and the limit is 5,000"):
        read_roster(f"{ids}\none more")
