"""Finding the ink in photos, scans and stored images."""
