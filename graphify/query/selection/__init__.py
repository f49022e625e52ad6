"""Test selection: which files are tests, and which of them a change can break."""
