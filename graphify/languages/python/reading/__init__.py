"""Python code as frameworks read it: the implementation of `model.code`."""
