"""Encounters that the GM prepares: how they are saved, how foes are found for them, and how they are fought."""
