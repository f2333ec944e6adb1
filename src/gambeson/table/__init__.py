"""A campaign at the table: its fighters, rules, fights and store. No HTTP."""
