"""Turns a C# source into facts. `extract` is the entry point."""
