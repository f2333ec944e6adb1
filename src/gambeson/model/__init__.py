"""Frozen values in the game's words. Nothing here decides anything."""
