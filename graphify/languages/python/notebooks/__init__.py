"""Jupyter notebooks, which are read as Python."""
