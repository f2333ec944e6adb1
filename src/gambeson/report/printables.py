"""One-page HTML for printing: a fighter's card, and the players' handout."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from gambeson.dice import Dice
from gambeson.exact import bare_wound, profile
from gambeson.model.body import Place
from gambeson.model.damage import CR, CUT, IMP, PI, DamageType, Strike
from gambeson.model.fighter import Fighter
from gambeson.model.ruleset import Ruleset
from gambeson.model.tags import with_type
from gambeson.report import fighter as sheet
from gambeson.report.diagram import body_diagram
from gambeson.report.handout import rules_in_words
from gambeson.rules import shields, stats
from gambeson.rules.hands import shield_in_use

NOTICE = (
    "GURPS is a trademark of Steve Jackson Games, and its rules and art are copyrighted by Steve Jackson Games. "
    "All rights are reserved by Steve Jackson Games. This game aid is the original creation of the Gambeson authors "
    "and is released for free distribution, and not for resale, under the permissions granted in the "
    "Steve Jackson Games Online Policy."
)
_TYPES = (CUT, IMP, CR, PI)
_STEPS = range(1, 23)
_PLACES = ("skull", "upper-arm", "thigh", "foreleg", "wing", "neck")
_MOST_ZONES = 5  # that fit on the page


class Zone(NamedTuple):
    label: str
    rows: dict[DamageType, list[list[int]]]  # for each damage, the injury by number of glances


def card(fighter: Fighter, rules: Ruleset) -> str:
    center = fighter.body.center
    least_dr = min(profile.figures_at(fighter, center, kind, rules).dr for kind in _TYPES)
    damages = [step + (least_dr - 1 if least_dr > 8 else 0) for step in _STEPS]
    shield = shield_in_use(fighter)
    has_cover = bool(shield and shield.table.rows and rules.shield == "cover")
    held = stats.arms(fighter)[0].name
    hardest_first = sorted(
        fighter.weapons, key=lambda each: (each.name != held, -stats.damage_dice(fighter, each, rules).mean)
    )
    weapons = sheet.weapon_table(replace(fighter, weapons=tuple(hardest_first)), rules)
    return _page(
        "card.html",
        fighter=fighter,
        rules=rules,
        statistics=sheet.vital_statistics(fighter, rules),
        traits=sheet.trait_list(fighter),
        defenses=profile.defenses(fighter, rules),
        weapons=weapons,
        protection=sheet.protection_table(fighter, rules),
        shield_dr=shields.cover_layer(shield, rules).dr if shield and has_cover else None,
        diagram=body_diagram(fighter, rules),
        damages=damages,
        zones=list(_zones(fighter, rules, damages, has_cover))[:_MOST_ZONES],
    )


def handout(rules: Ruleset) -> str:
    return _page("handout.html", rules=rules, sections=rules_in_words(rules))


def _zones(fighter: Fighter, rules: Ruleset, damages: list[int], has_cover: bool) -> Iterator[Zone]:
    def zone(place: Place, shielded: bool = False) -> Zone:
        def injury(damage: int, kind: DamageType, glances: int) -> int:
            strike = Strike(Dice(0, damage), kind, tags=with_type(frozenset(), kind))
            return bare_wound.fixed_hit(fighter, place, strike, rules, glances, shielded).wound.injury

        glances = range(1 if rules.glancing == "off" else 3)
        rows = {kind: [[injury(damage, kind, n) for n in glances] for damage in damages] for kind in _TYPES}
        label = place.names[min(1, len(place.names) - 1)].replace("-", " ") if place.side else str(place)
        return Zone(label + ", behind the shield" * shielded, rows)

    center = fighter.body.center
    yield zone(center)
    if has_cover:
        yield zone(center, shielded=True)
    found = (fighter.place(name) for name in _PLACES if name in fighter.body.groups)
    yield from (zone(place) for place in found if place is not center)


def _page(template: str, **values: object) -> str:
    return _templates().get_template(template).render(notice=NOTICE, **values)


@cache
def _templates() -> Environment:
    return Environment(loader=PackageLoader("gambeson.report"), autoescape=True, undefined=StrictUndefined)
