"""The questions that users ask, answered by calling the rules."""
