"""Templates in the syntax that Django and Jinja share. Frameworks say what the names in them mean."""
