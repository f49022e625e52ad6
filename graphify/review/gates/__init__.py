"""The gates of a review, one to a file. `registry.py` lists them."""
