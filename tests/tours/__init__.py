"""The stops that `jitarray.scipy` adds to the tour. Each module has a TOUR and a SHRUNK."""
