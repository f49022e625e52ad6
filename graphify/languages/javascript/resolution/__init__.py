"""Finds the file that an import means, as the TypeScript compiler and the package managers do."""
