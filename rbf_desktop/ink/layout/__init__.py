"""Which pieces of ink make which row and which symbol."""
