"""The stops for recursive and polyphase filters, and for peaks."""

from jitarray._routines import recurrence

SHRUNK = [(recurrence, "_CPU_LENGTH", 256), (recurrence, "_GPU_LENGTH", 256)]

TOUR = {
    "recurrence": "sos = m.asarray([[0.5, 0.2, 0.1, 1, -0.6, 0.2]], m.float32).__array__(); "
    "s.signal.sosfiltfilt(sos, r(1201)), s.signal.sosfilt(sos, r(9, 37), 0)",
    "long recurrence": "s.signal.lfilter(r(3), m.append(abs(r(1)) + 40, r(40)), r(2, 50))",
    "polyphase": "s.signal.upfirdn(r(29), r(2, 70), 3, 2), s.signal.upfirdn(r(5), r(200))",
    "peaks": "s.signal.find_peaks(r(900), distance=5, prominence=1.5)[0]",
}
