"""Airmen's names from a spreadsheet."""

from pathlib import Path

import pytest

from tests.engine.test_campaign import OVER, seated
from tracker.model.errors import Refusal
from tracker.reports.set_up import export_scenario


def sheet(text):
    Path("crews.csv").write_text(text, encoding="utf-8")
    return Path("crews.csv")


@pytest.mark.parametrize(
    "text",
    [
        'number,pilot,copilot,tail\n11,"Ames, J.",Bell,Cole\n67,Zoë,-,\n',
        "Our crews\n\nAircraft;Pilot name;Co-pilot;Tail gunner\n11;Ames, J.;Bell;Cole\n\n67;Zoë;;#N/A\n",
        "Stand\tPosition\tName\n11\tPilot\tAmes, J.\n\tCo-Pilot\tBell\n\tTail turret\tCole\n67\tpilot\tZoë\n",
    ],
)
def test_the_ways_that_people_list_a_crew(new, text):
    table = new("ploesti-high", crews=sheet(text))
    assert (seated(table, 11), seated(table, 67)) == (
        {"pilot": "Ames, J.", "copilot": "Bell", "tail": "Cole"},
        {"pilot": "Zoë"},
    )


def test_what_is_left_out_is_said(new):
    heard = []
    new("ploesti-high", crews=sheet("number,pilot,tail,cook\n11,A,,X\n67,B,C,\n99,D,,\n"), warn=heard.append)
    for wanted, said in zip(["'cook'", "no aircraft 99", "67 has no seat 'tail' for 'C'"], heard, strict=True):
        assert wanted in said


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("pilot,tail\nA,B\n", "no header row with a 'number' column"),
        ("number,pilot\n11,A\n11,B\n", "row 3: The pilot of 11 has two names"),
        ("number,pilot\n11,Ames, J.\n", "more cells than the header"),
        ("number,pilot\neleven,A\n", "row 2: Its number must be"),
        ("number,pilot\n11,\n", "no name"),
        ("number,pilot,Pilot\n11,A,B\n", "two columns for the pilot"),
    ],
)
def test_a_faulty_sheet_is_refused_with_its_cause(new, text, cause):
    with pytest.raises(Refusal, match=cause):
        new("ploesti-high", crews=sheet(text))


def test_a_roster_names_its_men_but_a_tail_number_is_no_name(new):
    heard = []
    table = new("blue-sky", roster=sheet("number,type,Pilot,Tail\n1,b-24,Ames,42-40664\n"), warn=heard.append)
    assert seated(table, 1) == {"pilot": "Ames"}
    assert ("'Tail' was not read" in heard[0], "names were read from 'Pilot'" in heard[1]) == (True, True)


def test_a_roster_whose_names_are_faulty_still_starts_its_game(new):
    heard = []
    table = new("blue-sky", roster=sheet(f"number,type,Pilot\n1,b-24,{'x' * 81}\n"), warn=heard.append)
    assert (seated(table, 1), "No airmen's names were read" in heard[-1]) == ({}, True)


def test_a_scenario_keeps_its_crews_and_gives_no_lost_mans_name_to_another(new):
    export_scenario(new("blue-sky", "add 1-3 ju-87", "airman 1 pilot A; 2 gunner B").game.view(), Path("ours.toml"))
    first = new("ours.toml", "crew 1 pilot dead", *OVER)
    assert [seated(first, each) for each in (1, 2, 3)] == [{"pilot": "A"}, {"gunner": "B"}, {}]
    second = new("ours.toml", after=first.path, crews=sheet("number,pilot\n1,A\n"))
    assert [seated(second, each) for each in (1, 2, 3)] == [{}, {"gunner": "B"}, {}]
