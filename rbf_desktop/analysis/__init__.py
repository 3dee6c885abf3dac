"""Measuring a model, explaining an answer, and experiments in the plane."""
