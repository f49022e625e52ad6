"""What the data gates share: the schema of each side, and the columns that its queries and frames give."""
