"""Ruby: definitions, constants, ancestry, and calls through inferred types."""
