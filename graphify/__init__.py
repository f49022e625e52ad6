"""An exact, incremental graph of the code in a repository."""
