"""What libraries mean beyond their language: one folder each, whose `__init__.py` has its `FRAMEWORK`."""
