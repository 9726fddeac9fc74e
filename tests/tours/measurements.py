"""The stops for labels, distance transforms and splines."""

from jitarray._routines import components

SHRUNK = [(components, "_SLAB_WORDS", 4)]

TOUR = {
    "labels": "s.ndimage.label(r(21, 70) > 0, [[1, 1, 1]] * 3)[0], "
    "s.ndimage.label(r(20, 3, 33) > 0)[0]",
    "label boxes": "m.asarray([[a.start, b.stop] for a, b in s.ndimage.find_objects(k(21, 70))])",
    "nearest zeros": "s.ndimage.distance_transform_edt(k(35, 3, 70), None, False, True), "
    "s.ndimage.distance_transform_bf(k(9, 30), 'chessboard', None, True, True)",
    "splines": "s.ndimage.map_coordinates(r(9, 8), 9 * r(2, 50), order=2, mode='grid-constant'), "
    "s.ndimage.rotate(r(9, 11), 30, mode='mirror')",
}
