"""What the `stale_references` and `signature` gates use to compare code on the two sides of a range."""
