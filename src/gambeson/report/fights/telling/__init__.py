"""A battle that was played out, told as an account of a fight."""
