"""Reading areas, resistance rolls, limits and grabs from a sheet, whichever program or book it comes from."""
