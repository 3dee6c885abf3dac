"""The canvas and its answer, which stand beside every page."""
