"""Whole fights. `tables` enumerates the turn over states that `coarse` has made few, as `plans` choose to play it.

`chain` solves those tables for a duel and `kernel` samples them for a battle. Neither knows a rule.
"""
