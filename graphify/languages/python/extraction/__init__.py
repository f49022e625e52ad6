"""Bytes to facts: definitions, the interface, and a body of symbolic references."""
