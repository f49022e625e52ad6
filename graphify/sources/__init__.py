"""Where paths and bytes come from: the working tree or a commit."""
