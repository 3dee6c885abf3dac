"""The Symbols page: an alphabet and its examples."""
