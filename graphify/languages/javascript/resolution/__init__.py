"""From an import specifier to a file, as the TypeScript compiler and the package managers find it."""
