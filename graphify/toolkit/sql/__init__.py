"""What `.sql` files and the data flow of Python share: reading SQL, and linking tables and columns."""
