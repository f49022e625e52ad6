"""Answers `graphify query`, which takes words and not a name. `context.py` puts the answer together."""
