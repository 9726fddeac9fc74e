TOUR = {
    "segments": "m.add.reduceat(r(2100), [0, 3, 9, 1900]), m.maximum.reduceat(r(40, 21), [7, 2])"
}
SHRUNK = []
