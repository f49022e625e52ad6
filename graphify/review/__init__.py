"""Says whether a range of commits left the code consistent, and keeps the reasons for what it changed."""
