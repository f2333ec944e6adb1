"""The Armor page: rework or fit a fighter's armor."""

from dataclasses import replace
from typing import Any

from fastapi import APIRouter, Response

from gambeson import limits
from gambeson.errors import BadInput
from gambeson.exact import workshop
from gambeson.files.armor_lists import ArmorList, worn_by
from gambeson.files.validation import tidy_keys
from gambeson.model.armor import Armor
from gambeson.model.damage import DamageType
from gambeson.model.ruleset import Ruleset
from gambeson.model.threats import MIXES, threat_mix
from gambeson.report.fighter import pair_words
from gambeson.report.workshop import fit_report, rework_table, reworked_entry
from gambeson.table.campaign import Campaign, Sheet
from gambeson.web.pages import Fields, Form, OurCampaign, Query, go_to, problems_into, render, revision_of

router = APIRouter(prefix="/armor", include_in_schema=False)


@router.get("")
def page(query: Query, campaign: OurCampaign) -> Response:
    names, rules = campaign.names(), campaign.rules()
    form = {
        "fighter": next(iter(campaign.own_fighters()), "huscarl"),
        "rework": rules.rework,
        "threats": rules.threats,
    } | query
    values: dict[str, Any] = {"form": form, "names": names, "mixes": MIXES}
    with problems_into(values):
        sheet, found, rules = _chosen(form, campaign)
        values |= {
            "sheet": sheet,
            "pieces": {str(n): piece.armor.name for n, piece in enumerate(found.pieces)},
        }
        if found.pieces:
            values["table"] = rework_table(
                found, [workshop.rework(piece.armor, rules) for piece in found.pieces], rules
            )
            worn = worn_by(sheet.document, sheet.fighter).pieces
            values["kept"] = [
                f"{each.armor.name} {pair_words(workshop.rework(each.armor, rules))}"
                for each in worn
                if each.armor.reworked
            ]
            piece = found.pieces[int(form["piece"]) if form.get("piece") in values["pieces"] else 0].armor
            values["fit"] = fit_report(piece, rules)
            values["chart"] = _chart(piece, rules, DamageType(form.get("type") or "cut"))
    return render("armor.html", campaign, **values)


@router.post("")
def keep(form: Form, campaign: OurCampaign) -> Response:
    sheet, found, rules = _chosen(form, campaign)
    entries = [tidy_keys(entry) for entry in sheet.document.get("armor", [])]
    for armor, entry in found.pieces:
        entries[entries.index(entry)] = reworked_entry(entry, workshop.rework(armor, rules))
    return go_to(
        f"/fighters/{campaign.change(sheet, revision_of(form), sheet.document | {'armor': entries})}",
        [
            "Those figures are kept."
            + " They count once the table's rules have Edge Protection."
            * (campaign.rules().edge_protection != "on")
        ],
    )


def _chosen(form: Fields, campaign: Campaign) -> tuple[Sheet, ArmorList, Ruleset]:
    """The fighter's worn armor, without any figures of its own, and the rules to rework it by."""
    sheet = campaign.sheet(form.get("fighter", ""))
    rules = campaign.rules(options={name: form[name] for name in ("rework", "threats") if form.get(name)})
    if sum(threat.dice.maximum for threat, _ in threat_mix(rules.threats)) > limits.PAGE_TOTALS:
        raise BadInput("Those threats are too large to fit here. The command line can do it.", "threats")
    return sheet, worn_by(sheet.document, sheet.fighter).by_the_book(), workshop.with_ep(rules)


def _chart(piece: Armor, rules: Ruleset, damage_type: DamageType) -> str:
    from gambeson.report.charts import svg
    from gambeson.report.plots import armor_chart

    book = Ruleset(name="the book", edition=rules.edition)
    compared = [
        book,
        replace(rules, name="rules of thumb", rework="thumb"),
        replace(rules, name="fitted", rework="fit"),
    ]
    up_to = min(limits.SWEEP, max(20, 2 * int(piece.dr.against(damage_type))))
    return svg(armor_chart(workshop.injury_curves([piece], compared, damage_type, up_to), damage_type))
