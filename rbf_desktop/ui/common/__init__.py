"""What the pages share: the workspace, training, and work on other threads."""
