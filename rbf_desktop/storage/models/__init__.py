"""Model files, and the journal of what is not saved in one yet."""
