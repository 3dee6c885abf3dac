"""Reading pictures: which way up, rows and cells, and the user's corrections."""
