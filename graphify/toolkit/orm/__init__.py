"""What ORMs have in common: the edges to tables and columns, and the names that they give them."""
