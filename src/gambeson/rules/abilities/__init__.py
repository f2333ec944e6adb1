"""What an attack can do besides a plain blow: `resisting` and `conditions`, `areas`, `costs` and `grappling`."""
