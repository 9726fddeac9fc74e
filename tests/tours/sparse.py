from jitarray._api.scipy.sparse import repeated

TOUR = {
    "segments": "m.add.reduceat(r(2100), [0, 3, 9, 1900]), m.maximum.reduceat(r(40, 21), [0, 7])",
    "sparse": "i = m.arange(41, dtype='i4', device=r(1).device); "
    "a = s.sparse.csr_array((r(120), k(120), 3 * i), (40, 40)); "
    "a @ r(40), a @ r(40, 5), (a @ a).diagonal()",
    "diagonals": "i = m.arange(71, dtype='i4', device=r(1).device); "
    "a = s.sparse.csr_array((r(70), i[1:], i), (70, 75)); "
    "a @ r(75), a @ r(75), a @ r(75)",
}
SHRUNK = [(repeated, "_WORTH_PACKING", 0)]
