"""One gate, one file. Those that compare the two sides of a range are listed in `registry.py`."""
