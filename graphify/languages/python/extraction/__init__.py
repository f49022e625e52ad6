"""Turns a Python source into its definitions, its interface and a body of symbolic references."""
