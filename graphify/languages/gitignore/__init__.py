"""Ignore files, which say what may be imported without being there."""
