"""What the graph cannot see: unread files, names in strings, and callers outside the project."""
