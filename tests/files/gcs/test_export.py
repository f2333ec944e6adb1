"""Writing the table's figures onto a GCS sheet. Mail of book DR 4 is T. Bone's DR 2, EP 5."""

import json
from copy import deepcopy

import pytest
from support.gcs_sheets import dr, item, sheet
from support.web import upload

from gambeson import data

MAIL = item(
    "Mail Shirt", id="e1", features=[dr(4, "torso", "arm"), dr(-2, "torso", "arm", specialization="crushing")]
)
TOTALS = {"torso": {"all": 5, "crushing": -2}, "arm": {"all": 4, "crushing": -2}, "skull": {"all": 2}}
BODY = {"locations": [{"id": name, "slots": 6, "calc": {"dr": totals}} for name, totals in TOTALS.items()]}
BODY["locations"][0]["notes"] = "My own note"
SHEET = sheet(
    settings={"body_type": BODY},
    equipment=[MAIL],
    other_equipment=[item("Spare Mail", id="e2", features=[dr(4, "torso")])],
    traits=[{"name": "Damage Resistance", "features": [dr(1, "torso")]}],
    third_party={"kept": "\u00c5sa"},
)


@pytest.fixture
def export(cli, write, tmp_path):
    def run(content, flags="", suffix="gcs"):
        write(f"in.{suffix}", json.dumps(content))
        cli(f"export in.{suffix} --out out.{suffix} {flags}")
        return json.loads((tmp_path / f"out.{suffix}").read_text(encoding="utf-8"))

    return run


def notes(written):
    return [each.get("notes") for each in written["settings"]["body_type"]["locations"]]


def test_the_figures_are_only_words_and_nothing_else_changes(export):
    written = export(SHEET, "--rules gird --set edition=4e --set halve_vs_impaling=book")
    assert notes(written) == [
        "My own note\nGambeson figures: DR 3, EP 5",  # with his natural DR, and without the spare mail
        "Gambeson figures: DR 2, EP 5",
        "Gambeson figures: DR 0, EP 0",
    ]
    for row in (*written["equipment"], *written["other_equipment"]):
        [modifier] = row.pop("modifiers")
        assert (
            modifier == {"id": modifier["id"], "name": "Gambeson figures: DR 2, EP 5"}
            and len(modifier["id"]) == 17
        )
    assert written | {"settings": SHEET["settings"]} == SHEET
    assert [each["calc"]["dr"] for each in written["settings"]["body_type"]["locations"]] == list(
        TOTALS.values()
    )


# As release 0.2.0 wrote it.
LOWERING = {"id": "f1", "name": "Gambeson: DR 2, EP 5", "features": [
    dr(-2), *(dr(2, specialization=kind) for kind in ("crushing", "burning", "corrosion"))
]}  # fmt: skip


def lowered():
    old = deepcopy(SHEET)
    old["equipment"][0]["modifiers"] = [LOWERING]
    for location, left in zip(old["settings"]["body_type"]["locations"], (3, 2), strict=False):
        location["calc"]["dr"] = {"all": left, "burning": 2, "corrosion": 2}
    return old


def test_a_copy_of_0_2_0_is_the_same_fighter_and_exporting_it_again_restores_its_dr(export, cli, write):
    write("old.gcs", json.dumps(lowered()))
    assert export(lowered()) == export(SHEET) and export(lowered(), "--rules 4e") == SHEET
    write("in.gcs", json.dumps(SHEET))
    assert cli.json("show old.gcs") == cli.json("show in.gcs")


@pytest.mark.parametrize("name", ["ogre (1).gcs", "ogre copy.gcs", "ogre.gcs"])
def test_a_sheet_with_no_name_keeps_that_of_its_file(cli, write, name):
    write(name, json.dumps(SHEET | {"profile": {}}))
    cli(["export", name, "--out", "ogre-house.gcs"])
    cli("export ogre-house.gcs --out again.gcs")
    assert [cli.json(["show", each])["name"] for each in (name, "ogre-house.gcs", "again.gcs")] == [
        "Ogre"
    ] * 3


@pytest.mark.parametrize("rules", ["4e", "house", "gird"])
def test_it_reads_back_as_the_same_fighter(export, cli, rules):
    export(SHEET)
    assert cli.json(f"show out.gcs --rules {rules}") == cli.json(f"show in.gcs --rules {rules}")


def test_exporting_again_replaces_our_change_and_the_book_takes_it_out(export):
    house = export(SHEET)
    assert (
        export(export(SHEET, "--rules gird"))
        == house
        == export(house)
        != SHEET
        == export(house, "--rules 4e")
    )


def test_an_item_with_two_figures_has_both(export):
    helm = item("Great Helm", id="e3", features=[dr(8, "skull"), dr(4, "face")])
    [modifier] = export(sheet(equipment=[helm]), "--rules gird")["equipment"][0]["modifiers"]
    assert modifier["name"] == "Gambeson figures: DR 6, EP 3 or DR 3, EP 2"


def test_a_library(export, cli):
    written = export({"version": 5, "rows": [{"description": "Rope"}, MAIL]}, suffix="eqp")
    assert written["rows"][0]["quantity"] == 1 and "EP 5" in written["rows"][1]["modifiers"][0]["name"]
    assert cli.json("armor rework out.eqp") == cli.json("armor rework in.eqp")


@pytest.mark.parametrize(
    ("correction", "piece", "totals", "left_out"),
    [
        ('name = "Mail Shirt"\nreworked = { dr = 3, ep = 9 }', "DR 3, EP 9", ["DR 4, EP 9", "DR 3, EP 9"], 0),
        ('name = "Mail Shirt"\nremove = true', "not counted at this table", ["DR 1, EP 0", "DR 0, EP 0"], 0),
        ('name = "Mail Shirt"\ncovers = "arm"', "DR 2, EP 5", ["DR 1, EP 0", "DR 2, EP 5"], 0),
        (
            'name = "Plate"\ndr = 6\nkind = "hard"\ncovers = "torso"\nfaces = "front"',
            "DR 2, EP 5",
            ["DR 8, EP 7. from behind, from the side: DR 3, EP 5", "DR 2, EP 5"],
            1,
        ),
    ],
)
def test_the_totals_have_every_correction(cli, write, tmp_path, correction, piece, totals, left_out):
    write("in.gcs", json.dumps(SHEET))
    write("fix.toml", f'sheet = "in.gcs"\n[[armor]]\n{correction}')
    told = cli.json("export fix.toml --out out.gcs --set rework=thumb")
    written = json.loads((tmp_path / "out.gcs").read_text(encoding="utf-8"))
    assert [each.partition("figures: ")[2] for each in notes(written)[:2]] == totals
    assert (told["changes"][0]["figures"], len(told["notes"])) == (piece, left_out)


def test_it_says_that_an_ability_from_a_correction_is_not_in_the_copy(cli, write):
    write("in.gcs", json.dumps(SHEET))
    write("fix.toml", 'sheet = "in.gcs"\n[[weapon]]\nname = "Coils"\nskill = 12\ngrabs = true')
    (note,) = cli.json("export fix.toml --out out.gcs")["notes"]
    assert note.endswith("so keep the fighter file: Coils.")


def test_nothing_of_the_user_s_is_replaced(cli, write):
    write("in.gcs", json.dumps(SHEET))
    write("other.gcs", "{}")
    assert "never changed" in cli.refusal("export in.gcs --out in.gcs --force")
    assert "--force" in cli.refusal("export in.gcs --out other.gcs")
    assert "only a GCS" in cli.refusal(["export", str(data.examples("fighters")["knight"]), "--out", "k.gcs"])


def test_the_page_offers_the_same_file(client, export):
    upload(client, a_gcs=json.dumps(SHEET))
    assert "/fighters/my-1/export" in client.get("/fighters/my-1").text
    assert client.get("/fighters/my-1/export").json() == export(SHEET)
