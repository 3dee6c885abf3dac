"""Reading and teaching with a model."""
