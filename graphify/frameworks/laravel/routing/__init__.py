"""Routes: how they are declared, and the requests and names that lead to them."""
