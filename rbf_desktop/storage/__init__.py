"""Model files, data sets and unsaved lessons on disk."""
