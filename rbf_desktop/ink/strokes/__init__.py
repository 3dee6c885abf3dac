"""Pen strokes: checked, erased, and drawn into images."""
