"""How everything looks: the theme, icons, plots, dialogs and small widgets."""
