"""Whether the stored graph can be trusted. Nothing here writes or rebuilds."""
