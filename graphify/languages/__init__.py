"""One folder for each language. None imports another; what they share is in `graphify.toolkit`."""
