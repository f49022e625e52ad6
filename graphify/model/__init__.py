"""The records and names that every other layer shares. Nothing here does I/O."""
