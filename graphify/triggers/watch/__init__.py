"""The watcher: turns file system events into updates."""
