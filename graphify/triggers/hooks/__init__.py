"""Git hooks: installing them, the work that they start, and their health."""
