"""What a change of rules does to each member of a party, at a glance."""

from collections.abc import Sequence

from gambeson.exact import profile
from gambeson.model.choices import Defense
from gambeson.model.damage import CR, CUT, IMP
from gambeson.model.fighter import Fighter
from gambeson.model.ruleset import Ruleset
from gambeson.names import decimal


def compared(fighter: Fighter, rulesets: Sequence[Ruleset]) -> dict[str, list[str]]:
    """Each figure under each ruleset."""
    columns = [_figures(fighter, rules) for rules in rulesets]
    return {name: [column[name] for column in columns] for name in columns[0]}


def _figures(fighter: Fighter, rules: Ruleset) -> dict[str, str]:
    defenses = profile.defenses(fighter, rules)
    torso = {kind: profile.figures_at(fighter, fighter.body.center, kind, rules) for kind in (CUT, IMP, CR)}
    return {
        **{
            f"Torso, {kind.word}": f"{dr}/{decimal(ep)}" if ep and kind is not CR else str(dr)
            for kind, (dr, ep, _) in torso.items()
        },
        **{
            kind.title(): str(defenses[kind].total) if kind in defenses else "-"
            for kind in (Defense.DODGE, Defense.PARRY, Defense.BLOCK)
        },
    }
