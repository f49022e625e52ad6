"""What languages are written with: syntax trees, outlines, fingerprints, budgets, types and SQL."""
