"""What the pages share: the workspace, workers, the theme and small widgets."""
