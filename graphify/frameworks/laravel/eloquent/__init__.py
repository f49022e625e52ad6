"""Eloquent: models, their tables, queries and migrations."""
