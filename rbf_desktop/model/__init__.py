"""Values that never change: a model, its settings and lessons, and a reading."""
