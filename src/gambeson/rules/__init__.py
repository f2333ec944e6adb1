"""Every rule, once, as a pure function of what the dice showed. No I/O and no source of randomness.

A blow passes through: attack -> location -> defense -> cover -> wound -> aftermath.
"""
