"""Small scenes on the battle map, played on a stand-in for the game that has no rules and rolls no dice."""

from dataclasses import replace

from gambeson.exact.tables import NONE
from gambeson.fights.battle import course
from gambeson.fights.battle.field import (
    ALL_OUT,
    ATTACK,
    GET_READY,
    KNEEL,
    MOST_NEAR,
    MOST_SHOOTERS,
    MOST_SPOTS,
    OPEN,
    RUNNING,
    STAND,
    AreaShot,
    Army,
    BlowResult,
    Field,
    Man,
    NearFoe,
    Spot,
    StateSummary,
    WeaponSummary,
)
from gambeson.fights.battle.play.acting import take_turn
from gambeson.fights.battle.play.stance import judge_stances
from gambeson.rules.map.hexes import FRONT, REAR

SWORD = WeaponSummary(arms=0, item=0, worth=0.3)
KNIFE = WeaponSummary(arms=1, item=1, worth=0.1)
FISTS = WeaponSummary(arms=2, worth=0.02)
BOW = WeaponSummary(
    arms=3,
    item=2,
    shoots=True,
    worth=0.3,
    pace=1 / 3,
    liking=2,
    works_kneeling=True,
    longest=100,
    usual_yards=5,
)
AREA = {"is_area": True, "is_costly": True, "worth": 0.25}
BREATH = WeaponSummary(arms=4, shoots=True, cone=3, longest=10, usual_yards=5, **AREA)
GRENADE = WeaponSummary(arms=5, shoots=True, explodes=True, radius=2, longest=20, usual_yards=5, **AREA)
FUMES = WeaponSummary(arms=6, radius=2, reaches=0b110, longest=2, **AREA)
WORTHS = {weapon.arms: weapon.worth for weapon in (SWORD, KNIFE, FISTS, BOW, BREATH, GRENADE, FUMES)}
READY, DEFENSELESS, ON_THE_RUN, KNEELING = range(4)  # openings
EASE_OF_HITTING = {READY: 1, DEFENSELESS: 2.5, ON_THE_RUN: 1.5, KNEELING: 0.7}
HELPLESS = {"is_upright": False, "move": 1, "threat": 0.003, "opening": DEFENSELESS}
_SIDE = 128  # of the map, in hexes


def unready(weapon, turns=1):
    """Return the weapon as it is when it needs so many turns to be drawn or loaded."""
    return replace(weapon, is_ready=False, rate=1 / (1 + turns))


class Scene:
    """Men on a map, and a `Game` for them. No blow has any effect, and each deed is added to `deeds`."""

    def __init__(self, ground=OPEN):
        self.deeds = []  # (deed, arms, the target's number or NONE)
        self.caught = {}  # for each man whom an area caught, whether he dived
        self.is_quick_to_draw, self.scatter, self.area_strength = False, 0, 1
        self.field = Field(
            ground=ground,
            width=0,
            rows=_SIDE,
            men=[],
            sides=[Army(sign=1), Army(sign=-1)],
            summaries=[],
            armaments=[],
            standing=[],
            order=[],
            near=[NearFoe() for _ in range(MOST_NEAR)],
            shooters=[NONE] * MOST_SHOOTERS,
            spots=[Spot() for _ in range(MOST_SPOTS)],
            occupants=[NONE] * _SIDE**2,
            bodies=[0] * _SIDE**2,
            spot_at=[0] * _SIDE**2,
        )

    def hero(self, at, *weapons, **fields):
        """Add a man to the first side, before any foe is added. `fields` are those of `Man` or `StateSummary`."""
        return self._add(0, at, weapons or (SWORD,), {"facing": 0} | fields)

    def foe(self, at, *weapons, **fields):
        return self._add(1, at, weapons or (SWORD,), {"facing": 3} | fields)

    def turn_of(self, man):
        """Play one man's turn, and return its deeds."""
        field = self.field
        if not any(number != NONE for number in field.occupants):
            course.take_the_field(self, field)
        judge_stances(field)
        self.deeds, man.start_q, man.start_r = [], man.q, man.r
        self._change(man, is_acting=True)
        take_turn(self, field, man, 1)
        return self.deeds

    def _add(self, side, at, weapons, fields):
        field, number, main = self.field, len(self.field.men), weapons[0]
        first, of_state = len(field.armaments), set(StateSummary.__slots__)
        ready = [first + index for index, weapon in enumerate(weapons) if weapon.is_ready]
        summary = StateSummary(
            move=5,
            threat=main.worth * main.pace,
            first_armament=first,
            armament_count=len(weapons),
            main_armament=first,
            ready_armament=NONE if main.shoots or not ready else ready[0],
            opening=READY,
            opening_if_all_out=DEFENSELESS,
            opening_if_running=ON_THE_RUN,
            opening_if_kneeling=KNEELING,
        )
        field.summaries.append(replace(summary, **{name: fields[name] for name in fields.keys() & of_state}))
        field.armaments.extend(weapons)
        own = {"might": summary.threat} | {name: fields[name] for name in fields.keys() - of_state}
        man = Man(number, side, hp=10, q=at[0], r=at[1], summary=number, **own)
        man.first_alike = man.first_as_quick = number
        field.men.append(man)
        field.order.append(number)
        field.standing.append(number)
        field.sides[side].standing += 1
        field.sides[1].first = field.sides[0].standing
        return man

    def _change(self, man, **fields):
        self.field.summaries[man.summary] = replace(self.field.summaries[man.summary], **fields)

    # What follows is the `Game`.

    def below(self, count):
        return 0

    def prepare(self, man, deed, arms):
        self.deeds.append((deed, arms, NONE))
        if deed in (KNEEL, STAND):
            self._change(man, is_kneeling=deed == KNEEL, is_upright=deed == STAND)
        elif deed == GET_READY and self.is_quick_to_draw:
            main = self.field.summaries[man.summary].main_armament
            self.field.armaments[main] = replace(self.field.armaments[main], is_ready=True, rate=1)
        else:
            self._change(man, is_acting=False)

    def strike(self, man, foe, arms, blow, line, can_retreat):
        self.deeds.append((blow, arms, foe.number))
        self._change(man, is_acting=False)
        return BlowResult(was_struck=True, foe_retreats=False, knockback=0)

    def place_area(self, man, foe, arms, blow, yards):
        self.strike(man, foe, arms, blow, None, False)
        return AreaShot(attack=0, scatter=self.scatter)

    def catch(self, man, victim, attack, line, can_dive):
        self.caught[victim.number] = can_dive
        return BlowResult(was_struck=True, foe_retreats=can_dive, knockback=0)

    def area_chance(self, arms, yards):
        return 1

    def area_worth(self, arms, opening, yards):
        return self.area_strength * WORTHS[arms] / max(1, 3 * yards)

    def has_covered(self, footprint):
        pass

    def usual_worth(self, arms, opening, arc, is_runaround, is_covered):
        ease = EASE_OF_HITTING[DEFENSELESS if arc == REAR else opening]
        return WORTHS[arms] * ease * (1 if arc in (FRONT, REAR) else 1.3) * (0.3 if is_covered else 1)

    def scale(self, arms, blow, line):
        by_range = 15 / (10 + line.yards) if arms == BOW.arms else 1
        return {ATTACK: 1, ALL_OUT: 1.6, RUNNING: 0.3}[blow] * by_range * 0.3**line.figures

    def enter(self, man):
        pass

    def goes(self, man, spot):
        pass

    def has_acted(self, man, turn):
        pass
