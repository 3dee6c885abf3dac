"""Data that ships with RBF Desktop; see CREDITS.md."""
