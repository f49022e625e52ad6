""".NET solutions and project files."""
