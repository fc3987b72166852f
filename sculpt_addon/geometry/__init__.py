"""Arrays in, arrays out. Coordinates are right-handed with Z up; front faces run counter-clockwise."""
