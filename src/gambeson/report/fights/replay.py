"""One battle, told turn by turn or drawn on its map.

A story's "entries" are the start and then each fighter's turn. In an entry, `man` is the number of the fighter who
acts, and `deeds` are his actions and rolls. Three lists give every fighter's lot after it: `stands` is his hex
(q, r) and facing, `states` is his state, and `standing` is whether he can still fight. Turn 0 is opening volleys.
"""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import pairwise, product, takewhile
from typing import Any

from gambeson.exact.tables import NONE
from gambeson.fights.battle.ground import is_wall
from gambeson.fights.battle.played import Deed, TurnRecord
from gambeson.fights.battle.story import Story
from gambeson.model.action import Attack, Preparation
from gambeson.model.choices import ALL_OUT_ATTACKS, Maneuver
from gambeson.model.harm import CheckKind
from gambeson.model.scenario import Ground, Scenario
from gambeson.report import caveats, unmodeled
from gambeson.report.blocks import counted, listed, score_arithmetic
from gambeson.report.blow.abilities import cost_steps, placing_words
from gambeson.report.exact.tactics import move_words
from gambeson.report.fights.battle import ground_words, unmodeled_in_battle
from gambeson.report.fights.conditions import change_words, why_helpless
from gambeson.report.fights.story import step_lines
from gambeson.report.fights.story_facts import blows_json, deeds_json, fighters_json, is_catch, state_json
from gambeson.rules.abilities.grappling import is_held_fast
from gambeson.rules.blow.resolution import Blow
from gambeson.rules.fighter import stats
from gambeson.rules.fighter.flight import is_flying
from gambeson.rules.fighter.hands import hands
from gambeson.rules.fighter.healing import HealingResult

_RASH_MANEUVER_WORDS = {
    Maneuver.MOVE_AND_ATTACK: "strikes on the move",
    **dict.fromkeys(ALL_OUT_ATTACKS, "goes all out"),
}
_BORDER = 3  # hexes drawn beyond where anybody goes


def story_lines(story: Story) -> Iterator[str]:
    """Yield the battle as lines of text: where everybody starts, each turn with its working, and the ending."""
    scenario = story.battle.scenario
    yield from _caveat_lines(scenario)
    yield f"{scenario.name}. Rules: {story.battle.rules}. Seed: {story.seed}. Ground: {ground_words(scenario)}."
    for number, side in enumerate(scenario.sides):
        men = zip(story.fighters, story.battle.soldiers, story.entries[0].positions, strict=True)
        where = ", ".join(
            f"{fighter} at {_position_words(stand)}"
            for fighter, soldier, stand in men
            if soldier.side == number
        )
        yield f"{side.name}: {where}."
    for before, entry in pairwise(story.entries):
        first, *rest = _turn_lines(story, before, entry)
        yield f"{_when(entry)}: {first}"
        yield from (f"    {line}" for line in rest)
    yield _ending(story)
    yield from (f"{stage}: {text}" for stage, text in unmodeled.step(unmodeled_in_battle(story.battle)))


def _caveat_lines(scenario: Scenario) -> list[str]:
    """Return a line for each caveat about the fighters' sheets."""
    return [f"{stage}: {text}" for stage, text in caveats.steps([*scenario.foes, *scenario.party])]


def story_json(story: Story) -> dict[str, Any]:
    """Return the battle as the JSON of a story: the fighters, the start, and what each turn did and changed."""

    def states(entry: TurnRecord) -> dict[str, dict[str, Any]]:
        return {
            fighter.name: state_json(fighter, state, story.battle.rules)
            for fighter, state in zip(story.fighters, entry.states, strict=True)
        }

    def changes(before: TurnRecord, entry: TurnRecord) -> dict[str, dict[str, Any]]:
        changed = {}
        for fighter, old, new in zip(story.fighters, before.states, entry.states, strict=True):
            if new == old:
                continue
            facts = state_json(fighter, new, story.battle.rules)
            if facts != state_json(fighter, old, story.battle.rules):
                changed[fighter.name] = facts
        return changed

    def positions(entry: TurnRecord) -> dict[str, list[int]]:
        return {
            fighter.name: list(position)
            for fighter, position, is_standing in zip(
                story.fighters, entry.positions, entry.in_fight, strict=True
            )
            if is_standing
        }

    def entry_json(before: TurnRecord, entry: TurnRecord) -> dict[str, Any]:
        return {
            "turn": entry.turn,
            "fighter": story.fighters[entry.man].name,
            "maneuver": _maneuver(entry),
            "path": entry.path,
            "after_wait": any(
                _is_attack(deed) and deed.before.maneuver is Maneuver.WAIT for deed in entry.deeds
            ),
            "deeds": deeds_json(story, entry.man, entry.deeds),
            "blows": blows_json(story, entry.deeds),
            "changes": changes(before, entry),
            "positions": positions(entry),
            "fallen": {
                fighter.name: list(entry.positions[number])
                for number, fighter in enumerate(story.fighters)
                if before.in_fight[number] and not entry.in_fight[number]
            },
            "words": _turn_lines(story, before, entry),
        }

    sides = story.battle.scenario.sides
    entries = [entry_json(before, entry) for before, entry in pairwise(story.entries)]
    volleys = [entry for entry in entries if entry["turn"] == 0]
    return {
        "rules": str(story.battle.rules),
        "seed": story.seed,
        "winner": None if story.winner == NONE else sides[story.winner].name,
        "turns": story.turns,
        "sides": {
            fighter.name: soldier.side
            for fighter, soldier in zip(story.fighters, story.battle.soldiers, strict=True)
        },
        "ground": story.battle.scenario.ground,
        "width": story.battle.scenario.width,
        "fighters": fighters_json(story),
        "volleys": volleys,
        "states": states(story.entries[len(volleys)]),
        "start": positions(story.entries[len(volleys)]),
        "story": entries[len(volleys) :],
        **caveats.as_json([*sides[1].fighters, *sides[0].fighters]),
        "unmodeled": unmodeled_in_battle(story.battle),
    }


def replay_data(stories: Sequence[Story]) -> list[dict[str, Any]]:
    """Return the battles as the data that replay.js draws."""
    return list(map(_battle_data, stories))


def replay_page(stories: Sequence[Story]) -> str:
    """Return an HTML page that replays the battles, with its style and script inside it."""
    from jinja2 import Environment

    web = files("gambeson") / "web"
    page, style, script = (
        (web / name).read_text("utf-8")
        for name in ("templates/replay.html", "static/replay.css", "static/replay.js")
    )
    template = Environment(autoescape=True).from_string(page)
    return template.render(
        name=stories[0].battle.scenario.name, battles=replay_data(stories), style=style, script=script
    )


def _battle_data(story: Story) -> dict[str, Any]:
    """Return one battle as data for replay.js: the map, the start, and a frame for each turn.

    A frame lists only the fighters whom it changes.
    """
    battle, scenario = story.battle, story.battle.scenario

    tokens_by_entry = [_tokens(story, entry) for entry in story.entries]
    frames = [
        _frame(story, before, entry) | {"changes": _changed_tokens(old_tokens, new_tokens)}
        for (before, entry), (old_tokens, new_tokens) in zip(
            pairwise(story.entries), pairwise(tokens_by_entry), strict=True
        )
    ]
    return {
        "title": _title(story),
        "about": f"Under {battle.rules}, with seed {story.seed}. Ground: {ground_words(scenario)}.",
        "sides": [side.name for side in scenario.sides],
        "ending": _ending(story),
        "caveats": _caveat_lines(scenario),
        "left_out": unmodeled.in_brief(unmodeled_in_battle(battle)),
        "walls": _walls(story),
        "men": [
            {
                "name": fighter.name,
                "side": soldier.side,
                "hp": stats.hit_points(fighter, battle.rules),
                "hand": fighter.weapon_side,
            }
            for fighter, soldier in zip(story.fighters, battle.soldiers, strict=True)
        ],
        "start": tokens_by_entry[0],
        "frames": frames,
    }


def _frame(story: Story, before: TurnRecord, entry: TurnRecord) -> dict[str, Any]:
    """Return what replay.js shows of one turn: who acts, the hexes he passes, his blows, and the words."""
    q, r, _facing = before.positions[entry.man]
    return {
        "when": _when(entry),
        "man": entry.man,
        "path": [(q, r), *entry.path],
        "blows": [[deed.target, deed.step.blow.injury] for deed in entry.deeds if deed.step.blow],
        "words": _turn_lines(story, before, entry),
    }


def _changed_tokens(old_tokens: list[list[Any]], new_tokens: list[list[Any]]) -> dict[int, list[Any]]:
    """Return the new token of each fighter who must be drawn differently, by his number."""
    pairs = zip(old_tokens, new_tokens, strict=True)
    return {number: new for number, (old, new) in enumerate(pairs) if old != new}


def _walls(story: Story) -> list[tuple[int, int]]:
    """Return the hexes that are walls, in and around the area where anybody stood."""
    scenario = story.battle.scenario
    qs, rs, _facings = zip(*{stand for entry in story.entries for stand in entry.positions}, strict=True)
    q_range = range(min(qs) - _BORDER, max(qs) + _BORDER + 1)
    r_range = range(min(rs) - _BORDER, max(rs) + _BORDER + 1)
    ground_number = list(Ground).index(scenario.ground)
    return [(q, r) for q, r in product(q_range, r_range) if is_wall(ground_number, scenario.width or 0, q, r)]


def _tokens(story: Story, entry: TurnRecord) -> list[list[Any]]:
    """Return how to draw each fighter after this entry: q, r, facing, HP, status, and whether he bears a shield."""
    tokens = []
    for fighter, position, state, can_fight in zip(
        story.fighters, entry.positions, entry.states, entry.in_fight, strict=True
    ):
        if can_fight:
            status, has_shield = "down" if state.is_down else "up", bool(hands(fighter, state).shield_on_arm)
        else:
            status, has_shield = "out", False
        tokens.append([*position, state.hp, status, has_shield])
    return tokens


def _title(story: Story) -> str:
    """Return a few words on how the battle ended for the first side."""
    if story.winner == NONE:
        return "A draw"
    result = "win" if story.winner == 0 else "loss"
    return f"{story.battle.scenario.sides[0].name}: a {result}"


def _turn_lines(story: Story, before: TurnRecord, entry: TurnRecord) -> list[str]:
    """Return the lines for one fighter's turn. The first says what he did and what came of it; the rest is working."""
    sentences, working = list[str](), list[str]()
    movement = _movement(story, before, entry)
    for index, deed in enumerate(entry.deeds):
        if deed.step.action and movement:  # he moves after his opening rolls, and before his first action
            sentences.append(movement)
            movement = None
        lines = _deed_lines(story, entry, index)
        if deed.step.blow or deed.step.placing:
            headline, *details = lines
            sentences.append(headline)
            working += details
        else:
            sentences += lines
    if movement:
        sentences.append(movement)
    sentences += _aftermath(story, before, entry)
    return [" ".join(sentences) or f"{story.fighters[entry.man]} stays where he is.", *working]


def _movement(story: Story, before: TurnRecord, entry: TurnRecord) -> str | None:
    """Return a sentence on where the fighter went in his turn, or None if he neither moved nor turned."""
    position = entry.positions[entry.man]
    _q, _r, facing = position
    _q, _r, old_facing = before.positions[entry.man]
    state = before.states[entry.man]
    if entry.path and is_flying(story.fighters[entry.man], state) and state.posture.is_upright:
        verb = "flies to"
    elif entry.path:
        verb = "goes to" if len(entry.path) > 1 else "steps to"
    elif facing != old_facing:
        verb = "turns, at"
    else:
        return None
    return f"{story.fighters[entry.man]} {verb} {_position_words(position)}."


def _aftermath(story: Story, before: TurnRecord, entry: TurnRecord) -> Iterator[str]:
    """Yield a sentence for each fighter whom this turn drove back, or whose condition it changed."""
    for number, fighter in enumerate(story.fighters):
        (old_q, old_r, _), (q, r, _) = before.positions[number], entry.positions[number]
        if number != entry.man and (q, r) != (old_q, old_r):
            yield f"{fighter} {_giving_ground(entry, number)} to {_position_words(entry.positions[number])}."
        old, new = before.states[number], entry.states[number]
        if words := change_words(old, new):
            yield f"{fighter} is {words}."
        has_dropped_out = before.in_fight[number] and not entry.in_fight[number] and not new.is_out
        if has_dropped_out or (is_held_fast(fighter, new) and not is_held_fast(fighter, old)):
            yield why_helpless(fighter, new)
    yield from _releases(story, before, entry)


def _releases(story: Story, before: TurnRecord, entry: TurnRecord) -> Iterator[str]:
    """Yield a sentence for each victim who was let go in this turn because his holder fell."""
    fallen = {fighter.id for fighter, is_in in zip(story.fighters, entry.in_fight, strict=True) if not is_in}
    for number, victim in enumerate(story.fighters):
        for hold in before.states[number].holds:
            if hold.holder in fallen and entry.in_fight[number]:
                yield f"{hold.holder} lets go of {victim}."  # in a story, a man's id is his name


def _is_attack(deed: Deed) -> bool:
    """Tell whether a deed is a blow or the placing of an area. The area's own blows are no further attacks."""
    return deed.step.placing is not None or (deed.step.blow is not None and not is_catch(deed))


def _placing_lines(story: Story, entry: TurnRecord, index: int) -> list[str]:
    """Return the lines for the deed at `index`, which places an area: where it goes, who is in it, and the working."""
    deed, user = entry.deeds[index], story.fighters[entry.man]
    attack, placing = deed.step.action, deed.step.placing
    assert isinstance(attack, Attack) and placing
    weapon, target = attack.weapon, story.fighters[deed.target]
    astray = f", and is {counted(placing.scatter, 'yard')} off" if placing.scatter else ""
    use = f"aims {weapon} at {target}{astray}" if weapon.ranged else f"lets loose {weapon}"
    later_actions = (each for each in entry.deeds[index + 1 :] if each.step.action)
    caught = listed(story.fighters[each.target].name for each in takewhile(is_catch, later_actions))
    lines = [f"{user} {use}. It reaches {caught or 'nobody'}.", f"Move: {move_words(attack)}"]
    if placing.skill:
        rolled = deed.rolls["attack"].value
        lines.append(f"Attack: {placing_words(weapon, placing.skill, rolled, placing.scatter)}")
    costs = cost_steps(user, weapon, deed.before, deed.step.actor_state)
    return [*lines, *(f"{stage}: {words}" for stage, words in costs)]


def _deed_lines(story: Story, entry: TurnRecord, index: int) -> list[str]:
    """Return the lines for the deed at `index` in a turn, which is one action or the rolls between actions."""
    deed = entry.deeds[index]
    fighter, action = story.fighters[entry.man], deed.step.action
    if healing := deed.step.healing:
        rolled = deed.rolls[CheckKind.SPELL].value
        return [_healing_words(fighter.name, story.fighters[deed.target].name, healing, rolled)]
    if deed.step.placing:
        lines = _placing_lines(story, entry, index)
    else:
        lines = step_lines(fighter, deed.before, deed.step, deed.rolls)
    starts_maneuver = not deed.before.attacks_left  # and is not a later attack of the same one
    if _is_attack(deed) and action and starts_maneuver:
        how = (
            "has been waiting for this"
            if deed.before.maneuver is Maneuver.WAIT
            else _RASH_MANEUVER_WORDS.get(action.maneuver)
        )
        headline, *working = lines
        return [f"{fighter} {how}. {headline}", *working] if how else lines
    if isinstance(action, Preparation) and action.maneuver is Maneuver.AIM:
        return [f"{fighter} aims at {action.foe}.", *lines[1:]]  # in a story, a man's id is his name
    # A Move is told with the movement, and giving up the rest of his attacks needs no words.
    is_passed_over = isinstance(action, Preparation) and (
        action.maneuver is Maneuver.MOVE or not starts_maneuver
    )
    return lines[1:] if is_passed_over else lines


def _healing_words(caster: str, patient: str, healing: HealingResult, rolled: int) -> str:
    """Return the sentences for a healing spell: the roll, the HP restored and the cost."""
    spell = healing.spell.replace("-", " ").title()
    result = f"restores {healing.hp} HP" if healing.worked else "fails"
    roll = f"{score_arithmetic(healing.score)}, rolled {rolled}"
    return f"{caster} casts {spell} on {patient}: {roll}. It {result}, and costs {healing.cost} energy."


def _giving_ground(entry: TurnRecord, number: int) -> str:
    """Return the words for why this fighter left his hex in another's turn: a retreat, a dive or knockback."""
    blows = [deed.step.blow for deed in entry.deeds if deed.step.blow and deed.target == number]
    is_knocked = any(hit.harm.knockback for blow in blows for hit in blow.hits)
    if any(blow.exchange.reply.drop and _has_defended(blow) for blow in blows):
        return "dived, and is knocked back" if is_knocked else "dived"
    if not is_knocked:
        return "retreated"
    has_retreated = any(blow.exchange.reply.retreat and blow.defense.attempts for blow in blows)
    return "retreated, and is knocked back" if has_retreated else "is knocked back"


def _has_defended(blow: Blow) -> bool:
    """Tell whether a defense roll succeeded. Against a blast, that gains distance though it stops nothing."""
    return any(attempt.succeeds for attempt in blow.defense.attempts)


def _maneuver(entry: TurnRecord) -> Maneuver:
    """Return the maneuver to report for a turn: that of his first blow, or else of his first action."""
    actions = [deed.step.action for deed in entry.deeds if deed.step.action]
    attacks = [deed.step.action for deed in entry.deeds if deed.step.action and _is_attack(deed)]
    if attacks:
        return attacks[0].maneuver
    if actions:
        return actions[0].maneuver
    return Maneuver.MOVE if entry.path else Maneuver.DO_NOTHING


def _when(entry: TurnRecord) -> str:
    """Return the heading of an entry, like `Turn 3`."""
    return f"Turn {entry.turn}" if entry.turn else "Volleys"


def _position_words(stand: Sequence[int]) -> str:
    """Return a hex and a facing in words."""
    q, r, facing = stand
    return f"({q}, {r}) facing {facing}"


def _held_fast(story: Story) -> list[int]:
    """Return the numbers of the men who end the battle in a hold that they can neither break nor strike back at."""
    men = zip(story.fighters, story.entries[-1].states, strict=True)
    return [number for number, (fighter, state) in enumerate(men) if is_held_fast(fighter, state)]


def _ending(story: Story) -> str:
    """Return the sentences that say who won, how long it took, and what each side lost."""
    sides = story.battle.scenario.sides
    losses = "; ".join(f"{side.name}, {story.losses(n)} of {side.size}" for n, side in enumerate(sides))
    held = _held_fast(story)
    if held:
        losses += f". Held fast: {listed(story.fighters[number].name for number in held)}"
    if story.winner == NONE:
        return f"It is a draw after {counted(story.turns, 'turn')}. Out of the fight: {losses}."
    loser = 1 - story.winner
    beaten = sides[loser]
    losers_held = sum(story.battle.soldiers[number].side == loser for number in held)
    has_fled = story.losses(loser) + losers_held < beaten.size
    flight = f" {beaten.name}: the rest break, and leave the field." if has_fled else ""
    length = counted(story.turns, "turn")
    return f"The battle goes to {sides[story.winner].name}, in {length}. Out of the fight: {losses}.{flight}"
