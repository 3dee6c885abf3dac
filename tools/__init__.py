"""Programs that make the files in resources/. They are not installed."""
