"""Java: its syntax and its rules for names, on top of what typed languages share."""
