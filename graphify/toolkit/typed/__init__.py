"""What typed languages share. Each adds an `Extractor` for its syntax and `Rules` for its names."""
