"""Write docs/findings.md and its charts: the articles' claims, tested with exact figures.

The words are in findings.md.jinja, beside this file. Each verdict there is asserted here,
so a change to the rules cannot leave the page saying what is no longer so.
"""

import json
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from solved_duels import SHIELDS, STORED, shield_against_none, soldier

from gambeson import Orders, Situation, load_rules, odds, wound
from gambeson.engine.dice import Dice
from gambeson.exact.workshop import rework, with_edge_protection_on
from gambeson.files.armor.catalog import catalog_armor
from gambeson.report.blocks import percent
from gambeson.report.chart_files import svg
from gambeson.report.charts import BarChart, Labels, LineChart, Point

DOCS = Path(__file__).parents[1] / "docs"
SKILLS = range(10, 21, 2)


def unbeatable_defense():
    """Return the chance to land a blow on a man with plate and a shield, by ruleset and by his skill."""
    rulesets = {
        "3e": load_rules("3e"),
        "PD rolled apart": load_rules("3e", pd="split"),
        "gird": load_rules("gird"),
        "gird, +2 to defend": load_rules("gird", defense_bonus=2),
    }
    lands = {
        name: {skill: odds(soldier(), soldier(skill, "plate", "heater"), rules).hit for skill in SKILLS}
        for name, rules in rulesets.items()
    }
    assert lands["gird"][14] > 4 * lands["3e"][14] and lands["gird, +2 to defend"][20] < 0.1
    return lands


def deflection():
    """Return the mean injury with PD, without it and with glances instead, by ruleset and by armor."""
    rulesets = {
        "3e, with PD": load_rules("3e"),
        "no PD": load_rules("3e", pd="off"),
        "no PD, glances": load_rules("3e", pd="off", glancing="fail-by-1"),
        "no PD, glances by PD": load_rules("3e", pd="off", glancing="fail-by-1", glancing_multiplier="pd"),
        "no PD, glances, +2 to defend": load_rules("3e", pd="off", glancing="fail-by-1", defense_bonus=2),
    }
    means = {
        name: {
            armor: odds(soldier(), soldier(armor=armor), rules).mean_injury()
            for armor in ("heavy-leather", "mail", "plate")
        }
        for name, rules in rulesets.items()
    }
    with_pd, without, glancing = (means[name]["plate"] for name in list(rulesets)[:3])
    assert with_pd < glancing < without and without - glancing < (without - with_pd) / 3
    return means


def reworked_armor():
    """Return the mean injury through each armor: by the book, by the rules of thumb, and fitted."""
    thumb, fitted = (
        with_edge_protection_on(load_rules("4e")),
        with_edge_protection_on(load_rules("4e", rework="fit")),
    )
    means = {"the book": {}, "rules of thumb": {}, "fitted": {}}
    for name in ("cloth", "heavy-leather", "mail", "scale", "plate", "kevlar"):
        piece = catalog_armor(name)
        for label, rules in (("rules of thumb", thumb), ("fitted", fitted)):
            shifts = rework(piece, rules).injury_changes
            means["the book"][name] = sum(shift.book for shift in shifts) / len(shifts)
            means[label][name] = sum(shift.reworked for shift in shifts) / len(shifts)
    weaker = [name for name, mean in means["rules of thumb"].items() if mean > means["the book"][name]]
    assert weaker == ["mail", "scale", "plate", "kevlar"]
    return means


def cuts_through_mail():
    """Return the mean injury of cuts of several sizes through mail, by the book and reworked."""
    mail = catalog_armor("mail")

    def mean(dice, rules):
        return Dice.parse(dice).chances.mean(lambda rolled: wound(rolled, "cut", rules, mail).injury)

    means = {
        name: {dice: mean(dice, rules) for dice in ("1d", "1d+2", "2d", "3d")}
        for name, rules in (("the book", "4e"), ("reworked", "house"))
    }
    assert means["reworked"]["1d+2"] == 1.5 * means["the book"]["1d+2"]
    return means


def best_play():
    """Return the stored results of solved duels, with the same shield duels fought with no tactics."""
    solved, plain = json.loads(STORED.read_text(encoding="utf-8")), (Orders(plain=True),) * 2
    wins, all_out, around = (solved[name] for name in ("wins", "all_out", "around"))
    assert 0 < solved["storm"]["cover"]["100"] - solved["storm"]["4e"]["70"] < 0.05
    assert all(0.5 < wins["cover"][shield] < wins["4e"][shield] for shield in SHIELDS)
    assert all_out["4e"]["heater"]["share"] < all_out["cover"]["heater"]["share"] < 0.15
    assert around["-1"]["share"] > 0.8 and 0 < around["-2"]["share"] < 0.2 and around["-4"]["share"] < 0.01
    assert not any("torso" in move for moves in solved["favorites"].values() for move, _ in moves)
    assert any(move.startswith("Feint") and share > 0.2 for move, share in solved["favorites"]["gird"])
    for name in ("4e", "cover"):
        wins[f"{name}, no tactics"] = {
            shield: shield_against_none(name, shield, [plain]) for shield in SHIELDS
        }
    return solved


def shields_under_arrows():
    """Return the mean injury from one of a mass of arrows, by case and by shield."""
    archer = soldier(damage="1d+2 imp", range="200/250")
    cases = {
        "4e, unseen": ("4e", {"unaware": True}),
        "cover, unseen": ("cover", {"unaware": True}),
        "cover, unseen, complete guard": ("cover", {"unaware": True, "guard": "complete"}),
        "4e, seen": ("4e", {}),
        "cover, seen": ("cover", {}),
    }
    means = {
        name: {
            shield or "no shield": odds(
                archer, soldier(shield=shield), load_rules(rules), Situation(massed=True, **flags)
            ).mean_injury()
            for shield in (None, *SHIELDS)
        }
        for name, (rules, flags) in cases.items()
    }
    assert (
        means["cover, unseen"]["hoplon"] < means["4e, unseen"]["hoplon"] == means["4e, unseen"]["no shield"]
    )
    assert means["cover, seen"]["hoplon"] > means["4e, seen"]["hoplon"]
    return means


def going_around():
    """Return the least skill at which each penalty to go around a shield pays, and the curves for a spear."""
    foe = soldier(armor="heavy-leather", shield="heater")

    def mean(damage, skill, penalty=None, **flags):
        rules = load_rules("cover", bypass_penalty=penalty or 0)
        return odds(
            soldier(skill, damage=damage), foe, rules, Situation(bypass=bool(penalty), **flags)
        ).mean_injury()

    blows = {
        "1d+2 imp": ("1d+2 imp", {}),
        "1d+2 imp, foe presenting": ("1d+2 imp", {"presenting": True}),
        "2d cut": ("2d cut", {}),
        "4d cut": ("4d cut", {}),
    }
    pays_from = {
        name: {
            penalty: next(
                skill
                for skill in range(6, 30)
                if mean(damage, skill, penalty, **flags) > mean(damage, skill, **flags)
            )
            for penalty in (-1, -2, -3, -4, -6)
        }
        for name, (damage, flags) in blows.items()
    }
    curves = {
        f"around, at {penalty}" if penalty else "through the shield": {
            skill: mean("1d+2 imp", skill, penalty) for skill in range(8, 21)
        }
        for penalty in (None, -2, -4)
    }
    assert pays_from["1d+2 imp"][-2] <= 12 < pays_from["1d+2 imp"][-4]
    return pays_from, curves


def figures():
    """Return every figure that the page and its charts use, by name."""
    pays_from, curves = going_around()
    return {
        "cuts": cuts_through_mail(),
        "lands": unbeatable_defense(),
        "deflection": deflection(),
        "reworked": reworked_armor(),
        **best_play(),
        "arrows": shields_under_arrows(),
        "pays_from": pays_from,
        "curves": curves,
    }


def page(results):
    """Return the text of findings.md."""
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {
        "percent": percent,
        "mean": lambda mean: f"{float(mean):.2f}",
        "points": lambda chance: f"{100 * chance:.1f}",
    }
    return templates.get_template("findings.md.jinja").render(results)


def charts(results):
    """Yield each chart with the name of its file."""
    injury = "Mean HP lost to one attack"
    for name, draw, labels in (
        (
            "lands",
            LineChart,
            Labels("Blows that land on a man in plate, with a shield", "His skill", "Chance", is_chance=True),
        ),
        ("deflection", BarChart, Labels("What PD stops, and what glances stop", "Armor", injury)),
        (
            "reworked",
            BarChart,
            Labels("Armor before and after reworking", "Armor", "Mean HP lost to a square hit"),
        ),
        (
            "wins",
            BarChart,
            Labels("A shield against none, in a duel", "Shield", "The bearer wins", is_chance=True),
        ),
        ("arrows", BarChart, Labels("A shield under massed arrows", "Shield", "Mean HP lost to one arrow")),
        ("curves", LineChart, Labels("Through a heater shield, or around it", "Attacker's skill", injury)),
    ):
        yield (
            name,
            draw(
                [Point(series, x, float(y)) for series, row in results[name].items() for x, y in row.items()],
                labels,
            ),
        )


if __name__ == "__main__":
    results = figures()
    (DOCS / "findings.md").write_text(page(results), encoding="utf-8")
    for name, chart in charts(results):
        (DOCS / "images" / f"{name}.svg").write_text(svg(chart), encoding="utf-8")
