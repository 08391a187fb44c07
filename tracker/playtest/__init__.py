"""Playing a scenario many times over, to see how fair it is."""
