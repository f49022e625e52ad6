"""Java and Kotlin, whose code calls each other and shares its libraries, frameworks and build tools."""
