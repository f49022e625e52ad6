"""Follows SQL, data frames and JSON responses through the functions of one file."""
