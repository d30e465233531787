"""A roster reads the same however a spreadsheet saved it, and finds each hand-in's team."""

import pytest

from windcity_arena import InputError
from windcity_arena.course import parse_roster
from windcity_arena.course.senders import Sender

CLEAN = 'student,id,team\n"Doe, Jane",101,Böe\nRoe Ann,102,"Hail, Storm"\nPoe Al,103,Böe\n'


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("ö", "o\u0308").encode("utf-16"),
        "sep=;\nStudent;ID;Team Name;;\nDoe, Jane;101.0;Böe;;\n;;;;\nRoe Ann;102;Hail, Storm;;\n".encode(),
        "Name, first;ID;Team\nDoe, Jane;101;Böe\nRoe, Ann;102;Hail, Storm\n".encode(),
        b'name,canvas_user_id,group_name\nJane Doe,101,B\xf6e\nAnn Roe,102,"Hail, Storm"\nNo One,104,',
        "Class\n\n TEAM\tFirst name\tLast\nBöe\xa0\tJane\tDoe\nHail, Storm\tAnn\tRoe\n".encode(),
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(data):
    roster = parse_roster(data, "class.csv")
    assert roster.teams == ["Böe", "Hail, Storm"]
    senders = Sender("doejane", "101"), Sender("Ann Roe", "9"), Sender("Group 2-Ann Roe", "9"), Sender("boe")
    assert list(map(roster.team_of, senders)) == ["Böe", "Hail, Storm", "Hail, Storm", "Böe"]
    assert roster.team_of(Sender("stranger", "7")) is None


@pytest.mark.parametrize("heading", ["", "Team\n", "Our teams\nname\n"])
def test_a_bare_list_is_a_roster(heading):
    roster = parse_roster(f'{heading}हवा\nHail, Storm\n"Calm, Sea"\n007\nNo\n'.encode(), "class.csv")
    assert roster.teams == ["हवा", "Hail, Storm", "Calm, Sea", "007", "No"]


def test_two_students_of_one_name_are_told_apart_by_id_or_not_at_all():
    roster = parse_roster(b"name,id,team\nJo Lee,1001,North\nJo Lee,1002,South\n", "class.csv")
    assert roster.team_of(Sender("leejo", "1002")) == "South"
    with pytest.raises(InputError, match="both 'North' and 'South'"):
        roster.team_of(Sender("leejo", "5"))


def test_an_id_that_speaks_against_a_name_is_heeded():
    roster = parse_roster(b"student,id,team\nWei Li,123,Red\nDavid Li,124,Green\n", "class.csv")
    namesakes = [Sender("liwei", number) for number in ("123", "124", "125")]
    assert [roster.team_of(sender, namesakes) for sender in namesakes] == ["Red", "Green", None]
    with pytest.raises(InputError, match="both 'Green' and 'Red'"):
        roster.team_of(namesakes[1])
    assert roster.team_of(Sender("Anna Smith-Green", "12")) is None
    assert roster.team_of(Sender("Green-Anna Smith", "12")) == "Green"


def test_namesakes_in_a_gradebook_are_two_teams():
    roster = parse_roster(b'Student,ID\n"Li, Wei",123\n"Li, Wei",124\n"Roe, Ann",125\n', "class.csv")
    assert roster.teams == ["Li, Wei (123)", "Li, Wei (124)", "Roe, Ann"]
    assert roster.team_of(Sender("liwei", "124")) == "Li, Wei (124)"


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "lists no team"),
        (b"PK\x03\x04", "this is a workbook"),
        (b"doejane,North\nroeann,South\n", "no column is headed `team`"),
        (b"student,team\nDoe, Jane,North\nRoe,South\n", "line 2: it has more cells"),
        (b"student,team\nDoe,North\nRoe,Greedy\n", "line 3: The name 'Greedy' is taken"),
        (b'student,team\nDoe,"North\nRoe,South\n', "line 2: a quotation mark is not closed"),
    ],
)
def test_an_unclear_roster_is_refused_with_the_place(data, words):
    with pytest.raises(InputError, match=words):
        parse_roster(data, "class.csv")
