"""The campaign's party: who is in it, and the foes and rules that it is compared against."""

from collections.abc import Sequence

from pydantic import Field

from gambeson import limits
from gambeson.errors import BadInput
from gambeson.files.validation import Strict, validate
from gambeson.table.campaign import Campaign, Sheet
from gambeson.table.store.choices import SavedChoice, fighters_in

_KIND = "party"  # the kind of saved choice that holds the party
_USUAL_SIZE = 8  # the most heroes in a party that is guessed
_USUAL_FOE = "huscarl"


class PartyChoice(Strict):
    """The party, its foes and the rules to compare with, as they are saved.

    Fighters are given by their keys, which outlast a new name, a new sheet and a restore.
    """

    heroes: list[str]
    foes: list[str] = Field(min_length=1)
    # How many foes there are. By default there is one for each hero.
    count: int | None = Field(default=None, ge=1, le=limits.PARTY)
    baseline: str | None = None  # the preset that the table's rules are compared with; the book unless given


def chosen_party(campaign: Campaign) -> tuple[PartyChoice, int]:
    """Return the saved party and its revision, or a guess and 0. It may name fighters who have been removed."""
    if not (saved := campaign.store.choice(_KIND)):
        return _guess(campaign), 0
    try:
        party = validate(PartyChoice, saved.value)
        heroes = [_present_key(campaign, key) for key in party.heroes]
        foes = [_present_key(campaign, key) for key in party.foes]
    except BadInput:  # a backup that was edited by hand must not lock the GM out of choosing again
        return _guess(campaign), saved.revision
    return party.model_copy(update={"heroes": heroes, "foes": foes}), saved.revision


def heroes_of(campaign: Campaign) -> list[Sheet]:
    """Return the sheets of the saved party, without any who are removed. Until a party is saved, there are none."""
    party, revision = chosen_party(campaign)
    sheets = map(campaign.sheet_by_key, dict.fromkeys(party.heroes) if revision else ())
    return [sheet for sheet in sheets if not sheet.version.is_removed]


def usual_pair(campaign: Campaign, *examples: str) -> list[str]:
    """Return the keys of two fighters to start a page with: the party's first hero, and a foe who is not in it.

    The GM's own fighters come before these examples. With no saved party, it is the first two of all those.
    """
    heroes = [sheet.key for sheet in heroes_of(campaign)]
    fighters = [*campaign.own_fighters(), *(key for key in examples if key in campaign.examples())]
    if not heroes:
        return fighters[:2]
    # The last of the examples is the one that is meant as a foe.
    foes = [*campaign.own_fighters(), *reversed(fighters), *campaign.names()]
    return [heroes[0], next((key for key in foes if key not in heroes), heroes[-1])]


def add_heroes(campaign: Campaign, keys: Sequence[str]) -> None:
    """Add fighters to the saved party, or start one with them. Those who are in it already keep their places."""
    if not keys:
        return
    party, revision = chosen_party(campaign)
    heroes = list(dict.fromkeys([*(sheet.key for sheet in heroes_of(campaign)), *keys]))
    if len(heroes) > limits.PARTY:
        raise BadInput(f"A party can have at most {limits.PARTY} heroes.")
    save_party(campaign, party.model_copy(update={"heroes": heroes}), revision)


def drop_hero(campaign: Campaign, key: str) -> None:
    """Take a fighter out of the saved party, if he is in it."""
    party, revision = chosen_party(campaign)
    heroes = [sheet.key for sheet in heroes_of(campaign) if sheet.key != key]
    save_party(campaign, party.model_copy(update={"heroes": heroes}), revision)


def save_party(campaign: Campaign, party: PartyChoice, made_from: int) -> None:
    """Save the party, unless it has changed since the revision `made_from`.

    A hero who has been removed keeps his place, in case he is brought back.
    """
    removed = campaign.own_fighters(removed=True)
    earlier, _revision = chosen_party(campaign)
    absent = [key for key in earlier.heroes if key in removed]
    value = party.model_dump() | {"heroes": list(dict.fromkeys([*party.heroes, *absent]))}
    campaign.store.set_choice(SavedChoice(_KIND, value), made_from)


def _guess(campaign: Campaign) -> PartyChoice:
    """Guess that the party is the GM's first few fighters, apart from stat blocks and his encounters' foes."""
    foe = _USUAL_FOE if _USUAL_FOE in campaign.names() else next(iter(campaign.names()))
    encounters = [choice.value for choice in campaign.store.choices("encounter").values()]
    foes = {foe, *fighters_in(encounters)}
    own = (key for key in campaign.own_fighters() if key not in foes)
    heroes = [key for key in own if campaign.sheet_by_key(key).version.source != "stat block"]
    return PartyChoice(heroes=heroes[:_USUAL_SIZE], foes=[foe])


def _present_key(campaign: Campaign, key: str) -> str:
    """Return a fighter's present key. A bundled example may have been replaced by one of the GM's own."""
    sheet = campaign.sheet_for_fights(key)
    return sheet.key if sheet.record else campaign.sheet(key).key
