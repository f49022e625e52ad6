"""One folder a language: bytes to facts, and facts to links. Nothing here does I/O."""
