"""PHP: its syntax, its docblocks and Composer's autoloading, on top of what typed languages share."""
