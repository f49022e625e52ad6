"""What starts the reconciler without being asked: git hooks and the watcher."""
