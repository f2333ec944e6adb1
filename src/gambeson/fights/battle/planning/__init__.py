"""The rules' answers to what a battle asks, the same for compiled runs and for stories.

- `kinds` arms each entry of a scenario.
- `readiness` says what a fighter must do before he can use a weapon.
- `blows` picks a blow once for each class of situation, as people do, and fits it to the exact states.
- `areas` does the same for cones, radii and explosions.
- `estimates` has the quicker figures by which a man weighs his choices.
- `summaries` boils a state down to what the map needs.
- `planner` holds them together.
"""
