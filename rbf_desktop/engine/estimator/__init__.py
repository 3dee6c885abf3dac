"""The engine as a scikit-learn classifier, for any features and labels."""
