"""What is kept on disk. All of it is derived, and can be rebuilt from the sources."""
