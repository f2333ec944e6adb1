"""Writing the table's figures onto a GCS sheet. Mail of book DR 4 is T. Bone's DR 2, EP 5."""

import json

import pytest
from test_gcs import dr, item, sheet
from test_web import upload

from gambeson import data

MAIL = item(
    "Mail Shirt", id="e1", features=[dr(4, "torso", "arm"), dr(-2, "torso", "arm", specialization="crushing")]
)
TOTALS = {"torso": {"all": 5, "crushing": -2}, "arm": {"all": 4, "crushing": -2}, "skull": {"all": 2}}
BODY = {"locations": [{"id": name, "slots": 6, "calc": {"dr": totals}} for name, totals in TOTALS.items()]}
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


def test_one_modifier_is_added_and_the_totals_follow(export):
    written = export(SHEET, "--rules gird --set edition=4e --set halve_vs_impaling=book")
    [modifier] = written["equipment"][0]["modifiers"]
    assert modifier["name"] == "Gambeson: DR 2, EP 5" and len(modifier["id"]) == 17
    amounts = {
        each.get("specialization"): each["amount"] for each in modifier["features"] if "locations" not in each
    }
    assert amounts == {None: -2, "crushing": 2, "burning": 2, "corrosion": 2}
    torso, _, skull = (each["calc"]["dr"] for each in written["settings"]["body_type"]["locations"])
    assert (torso, skull) == (
        {"all": 3, "burning": 2, "corrosion": 2},
        {"all": 2},
    )  # the spare mail is not worn
    assert written["other_equipment"][0]["modifiers"] and written["traits"] == SHEET["traits"]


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


def test_an_item_with_two_figures_names_its_locations(export):
    helm = item("Great Helm", id="e3", features=[dr(8, "skull"), dr(4, "face")])
    features = export(sheet(equipment=[helm]), "--rules gird")["equipment"][0]["modifiers"][0]["features"]
    assert {(*each["locations"], each["amount"]) for each in features if "specialization" not in each} == {
        ("skull", -2),
        ("face", -1),
    }


def test_a_library(export, cli):
    written = export({"version": 5, "rows": [{"description": "Rope"}, MAIL]}, suffix="eqp")
    assert written["rows"][0]["quantity"] == 1 and "EP 5" in written["rows"][1]["modifiers"][0]["name"]
    assert cli.json("armor rework out.eqp") == cli.json("armor rework in.eqp")


def test_the_gm_s_corrections_are_exported(cli, write):
    write("in.gcs", json.dumps(SHEET))
    write("fix.toml", 'sheet = "in.gcs"\n[[armor]]\nname = "Mail Shirt"\nreworked = { dr = 3, ep = 9 }')
    assert cli.json("export fix.toml --out out.gcs")["changes"][0] == {
        "name": "Mail Shirt",
        "figures": "DR 3, EP 9",
    }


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
