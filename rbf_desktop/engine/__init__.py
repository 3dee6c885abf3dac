"""The RBF mathematics on plain arrays. Knows no digits, files or Qt."""
