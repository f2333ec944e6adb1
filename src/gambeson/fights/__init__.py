"""Whole fights. `model` says what a fighter's state is here, and `tables` enumerates the rules over it.

`chain` solves those tables for a duel and `kernel` samples them for a battle. Neither knows a rule.
"""
