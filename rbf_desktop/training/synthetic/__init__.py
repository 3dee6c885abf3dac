"""The drawn part of the bundled training data."""
