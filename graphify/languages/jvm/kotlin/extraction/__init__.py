"""Reads the syntax of Kotlin."""
