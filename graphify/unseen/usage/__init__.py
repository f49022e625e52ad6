"""Finds the callables that can be deleted, by ruling out each way in which one is used with no edge."""
