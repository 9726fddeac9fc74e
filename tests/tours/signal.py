"""The stops for recursive and polyphase filters, and for peaks."""

from jitarray._routines import recurrence

SHRUNK = [(recurrence, "_CPU_LENGTH", 256), (recurrence, "_GPU_LENGTH", 256)]

_SOS = "m.asarray([[0.5, 0.2, 0.1, 1, -0.6, 0.2]], m.float32)"

TOUR = {
    "recurrence": f"s.signal.sosfiltfilt({_SOS}, r(1201)), s.signal.sosfilt({_SOS}, r(9, 37), 0)",
    "long recurrence": "s.signal.lfilter(r(3), m.append(abs(r(1)) + 40, r(40)), r(2, 50))",
    "polyphase": "s.signal.upfirdn(r(29), r(2, 70), 3, 2), s.signal.upfirdn(r(5), r(200))",
    "peaks": "x = m.cumsum(k(600) - 19).astype(m.float32) + m.arange(600, dtype=m.float32) / 1024; "
    "s.signal.find_peaks(x, distance=9, width=2)[0]",
}
