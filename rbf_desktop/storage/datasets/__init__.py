"""Labelled data in the formats that people have it in."""
