"""Python sources and stubs."""
