"""Exact answers about a blow: its odds, the best of them, sweeps, and what armor does."""
