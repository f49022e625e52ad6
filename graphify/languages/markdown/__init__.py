"""Markdown documents: sections and links."""
