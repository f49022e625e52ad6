"""Recordings: which tests ran which functions in a real run, and what has changed since."""
