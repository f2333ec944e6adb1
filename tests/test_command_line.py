import subprocess
import sys

import pytest

from gambeson import data

ASTRID = (
    'name = "\u00c1str\u00ed\u00f0r"\nST = 12\n[[weapon]]\nname = "Axe"\nskill = 14\ndamage = "sw+1 cut"\n'
)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("wound 5 cutt", "Did you mean 'cut'?"),
        ("wound 5 cut --at tors", "Did you mean 'torso'?"),
        ("wound 2.5 cut", "whole number"),
        ("wound 5 cut --dr -1", "dr must be from 0"),
        ("wound 5 cut --ep lots", "or inf"),
        ("wound 5 cut --divisor 0", "above 0"),
        ("wound 5 cut --glances 3", "from 0 to 2"),
        ("wound 5 cut --set glanceing=off", "Did you mean 'glancing'?"),
        ("wound 5 cut --set shield=covr", "Did you mean 'cover'?"),
        ("wound 5 cut --set glancing", "NAME=VALUE"),
        ("wound 5 cut --rules hous", "Did you mean 'house'?"),
        ("attack vikng knight", "Did you mean 'viking'?"),
        ("attack viking lost.gcs", "lost.gcs: no such file"),
        ("attack viking knight --weapon speer", "Did you mean 'Spear'?"),
        ("attack viking knight --from frnt", 'Did you mean "front"?'),
        ("attack viking knight --roll attack=19", "3d runs from 3 to 18"),
        ("attack viking knight --roll attack=18 --roll damage=9", "1d+2 runs from 3 to 8"),
        ("attack viking knight --roll defence=9", "Did you mean 'defense'?"),
        ("attack viking knight --weapon axe --at vitals", "cannot aim at the vitals"),
        ("attack viking archer --cover 3", "no shield"),
        ("attack gunman knight --defense parry", "a bullet can only be dodged. Try dodge"),
        ("attack gunman knight --range 2000", "reaches 1850 yards"),
    ],
)
def test_bad_input_names_the_cause_and_the_nearest_choice(cli, command, message):
    assert message in cli.refusal(command)


def test_every_mistake_in_a_file_is_reported_at_once(cli, write):
    write("a.toml", 'name = "A"\ntoughnes = 1\n[[weapon]]\nname = "W"\nskil = 12\ndamage = "2d+1 cutt"\n')
    assert cli.refusal("show a.toml").splitlines() == [
        "gambeson: a.toml: weapon 1, skill: this field is required",
        "gambeson: a.toml: weapon 1, damage: unknown damage type 'cutt'. Did you mean 'cut'?",
        "gambeson: a.toml: weapon 1: unknown field 'skil'. Did you mean 'skill'?",
        "gambeson: a.toml: unknown field 'toughnes'. Did you mean 'toughness'?",
    ]


@pytest.mark.parametrize(
    ("lines", "message"),
    [('traits = ["Combat Reflex"]', "Did you mean 'Combat Reflexes'?"), ('[weapon]\nname = "W"', "[[weapon]]"),
     ('[[armor]]\ndr = 2\ncovers = ["tosro"]', "Did you mean 'torso'?"), ('[shield]\ntype = "heeter"', "'heater'"),
     ('[[armor]]\ndr = "2/4"\ncovers = ["all"]', "like 4 or 4/2*"), ('st = "1', "not valid TOML")],
)  # fmt: skip
def test_bad_fighter_files(cli, write, lines, message):
    write("a.toml", f'name = "A"\n{lines}')
    assert message in cli.refusal("show a.toml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it(cli, write, encoding):
    write("a.toml", ASTRID.replace("\n", "\r\n").encode(encoding))
    shown = cli.json("show a.toml")
    assert (shown["name"], shown["weapons"][0]["damage"]) == ("\u00c1str\u00ed\u00f0r", "1d+3 cut")


def test_a_name_stays_text_in_the_terminal(cli, write):
    write(
        "a.toml",
        'name = "[bold]x[/] \\u001b[2J"\n[[weapon]]\nname = "[/red] :axe:"\nskill = 9\ndamage = "1d cut"',
    )
    out = cli("show a.toml")
    assert "[bold]x[/]" in out and "[/red] :axe:" in out and "\x1b" not in out


def test_a_rules_file_with_settings_on_top(cli, write):
    write("ours.toml", 'base = "4e"\nEdge-Protection = true\nglancing_multiplier = 1.5')
    shown = cli.json("rules ours.toml --set defense_bonus=2")
    assert shown["rules"] == "ours, defense_bonus=2"
    expected = {"edge_protection": "on", "glancing_multiplier": "1.5", "defense_bonus": 2, "shield": "book"}
    assert expected.items() <= shown["options"].items()


def test_the_seed_that_is_shown_repeats_the_blow(cli):
    first = cli.json("attack viking knight --at random")
    assert cli.json(f"attack viking knight --at random --seed {first['seed']}") == first
    typed = " ".join(f"--roll {name}={value}" for name, value in first["rolls"].items())
    assert cli.json(f"attack viking knight --at random {typed}")["headline"] == first["headline"]


def test_names_are_matched_loosely(cli):
    result = cli.json(
        "attack KNIGHT Viking --weapon 'broadsword THRUST' --at 'Left Upper_arm' --from 'Front Shield'"
    )
    assert (result["weapon"], result["location"]) == ("Broadsword (thrust)", "left-upper-arm")


@pytest.mark.parametrize("name", data.examples("fighters"))
def test_every_bundled_fighter_shows(cli, name):
    assert cli(f"show {name}").lower().startswith(name)


def test_wound_loads_nothing_heavy():
    script = "import sys; from gambeson.cli import main; main(['wound', '5', 'cut']); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"pydantic", "numpy", "altair", "fastapi"} & set(loaded)


def test_accents_need_not_be_typed_and_dr_may_be_written_as_the_book_does(cli, write):
    write(
        "a.toml",
        'name = "A"\n[[weapon]]\nname = "\u00c9p\u00e9e"\nskill = 9\ndamage = "1d imp"\n[[armor]]\nkind = "mail"\ndr = "4/2*"\ncovers = ["torso"]',
    )
    assert cli.json("attack a.toml knight --weapon epee")["weapon"] == "\u00c9p\u00e9e"
    assert cli.json("show a.toml")["book_dr"]["torso"]["cr"] == 2


@pytest.mark.parametrize("columns", [40, 80])
def test_tables_fit_a_narrow_screen_with_their_words_whole(cli, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    out = cli("armor rework knight")
    assert (
        max(map(len, out.splitlines())) <= columns
        and "sollerets" in out
        and "4.44 -> 5.36" in " ".join(out.split())
    )
