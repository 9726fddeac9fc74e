from jitarray._routines.window import ranks

SHRUNK = [(ranks, "_WORTH_A_NETWORK", 4000), (ranks, "_GPU_STRETCH", 16)]

TOUR = {
    "window sum": "s.ndimage.gaussian_filter(r(13, 70), 0.6), s.ndimage.uniform_filter(r(300), 3)",
    "window extreme": "x = r(9, 41); s.ndimage.maximum_filter(x, 3, mode='wrap'), "
    "s.ndimage.binary_dilation(x > 1, [[1, 0, 1, 1, 1, 1, 1]] * 7)",
    "window rank": "s.ndimage.median_filter(r(13, 37), 3), s.ndimage.rank_filter(r(5, 19), 1, 2)",
    "window run": "s.ndimage.median_filter(r(230), 67, mode='mirror')",
}
