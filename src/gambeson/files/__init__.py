"""Reading fighters, rulesets and lists from the files that people keep. No file is ever written to."""
