"""Every rule, once, as a pure function of what the dice showed. No I/O and no source of randomness.

`blow` lists the stages of a blow, `turn` says what a fighter may do, and `consequences` what follows.
"""
