"""Works out what a term names and what type it has, as far as that tells who calls whom."""
