"""The `rbf-desktop` command."""

from rbf_desktop.cli.arguments import main

__all__ = ["main"]
