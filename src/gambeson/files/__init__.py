"""The files that people keep: reading fighters, rulesets and lists, and saving results beside them."""
