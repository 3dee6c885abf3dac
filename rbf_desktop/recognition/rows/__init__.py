"""From the marks of rows to their symbols, and what a page as a whole tells about them."""
