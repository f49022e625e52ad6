"""What languages and frameworks are written with: syntax trees, fingerprints, types, routes and SQL."""
