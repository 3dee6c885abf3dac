"""The stages from a picture to its writing, rules and grids. `page` runs them in order."""
