"""Foundry VTT actor exports (GURPS Game Aid 0.x)."""
