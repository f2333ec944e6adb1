"""How fighters play a battle, written once for compiled runs and for stories.

On his turn a man lists what he could do, and values each choice in one unit: the harm that it deals or prevents,
for each turn that it takes. Harm is the share of a fighter that is taken off, times what that fighter can do.

- `stance` decides whether a side waits for the foe, and `surroundings` sizes up the foes who are near.
- `arming` picks the weapons that he has in mind.
- `worth` judges a blow, `measure` has the unit, and `spots` finds the hexes that he can walk to.
- `stepping` values what he can do with a step at most, and `walking` what takes a whole move.
- `daring` values All-Out Attack, and Move and Attack.
- `covering` finds who is in an area, friends included.
- `choosing` picks the best, and `acting`, `striking` and `sweeping` carry it out.
- `aftermath` shows on the map what came of it.

All of it is in the part of Python that numba can compile.
"""
