"""C#: its sources, and what its projects let each of them see."""
