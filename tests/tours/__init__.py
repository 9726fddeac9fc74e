"""Further stops of the tour, by subject. Each module has a TOUR and a SHRUNK."""
