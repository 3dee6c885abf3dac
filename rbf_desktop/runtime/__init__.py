"""How long work runs: in steps that report progress, and on all cores."""
