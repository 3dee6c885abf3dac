"""The Read page: the text or table, to check, correct and export."""
