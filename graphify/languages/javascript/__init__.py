"""JavaScript and TypeScript, with the configuration files that steer their imports."""
