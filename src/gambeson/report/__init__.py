"""Results in words, tables and charts, for the terminal and the page alike."""
