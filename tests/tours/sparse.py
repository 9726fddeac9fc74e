from jitarray._api.scipy.sparse import repeated

TOUR = {
    "segments": "m.add.reduceat(r(2100), [0, 3, 9, 1900]), m.maximum.reduceat(r(40, 21), [7, 2])",
    "sparse": "a = s.sparse.csr_array((r(150), (k(150), k(151)[::-1][:150])), (40, 40)); "
    "a @ r(40), a.T @ r(40, 5), (a + a.T).toarray(), (a @ a).toarray()",
    "diagonals": "a = s.sparse.csr_array(m.triu(m.tril(r(70, 75), 2), -1)); "
    "a @ r(75), a @ r(75), a @ r(75)",
}
SHRUNK = [(repeated, "_WORTH_PACKING", 0)]
