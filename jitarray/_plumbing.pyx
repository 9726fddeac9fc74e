# cython: nonecheck=False, overflowcheck=False
"""What stands for `_plumbing.py` in the compiled core. It knows nothing of arrays.

The compiler's scripts write the calls of `followed`, `held` and their like. All of it
counts on the GIL, which no other thread or signal handler can take in the midst of compiled code.
"""

import threading
import time

cimport cython
from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.pythread cimport PyThread_get_thread_ident
from cpython.ref cimport Py_INCREF, Py_XDECREF


@cython.final
@cython.freelist(256)
cdef class Link:
    def __call__(self):
        return followed(self)


cdef Link new_link(target):
    cdef Link result = Link.__new__(Link)
    result.target = <PyObject *>target
    return result


nobody = Link()


cpdef bint is_word(value) noexcept:
    cdef int overflow = 0
    if type(value) is not int:
        return False
    return -(1LL << 62) < PyLong_AsLongLongAndOverflow(value, &overflow) < 1LL << 62 and not overflow


@cython.final
cdef class Lock:
    """A reentrant lock that needs the system only while threads compete for it."""

    cdef long owner, depth, waiting
    # Waiting threads queue at the turnstile, and the first of them listens for the bell.
    cdef object turnstile, bell

    def __init__(self):
        self.turnstile, self.bell = threading.RLock(), threading.Lock()

    cdef inline bint take(self) noexcept:
        cdef long me = PyThread_get_thread_ident()
        if (self.owner != me) if self.depth else self.waiting:
            return False
        self.owner = me
        self.depth += 1
        return True

    cdef bint wait(self, double timeout) except -1:
        cdef double end = time.monotonic() + timeout
        self.waiting += 1
        try:
            if not self.turnstile.acquire(timeout=timeout):
                return False
            try:
                while self.depth:
                    left = -1 if timeout < 0 else max(0, end - time.monotonic())
                    if not self.bell.acquire(timeout=left):
                        return False
                self.owner, self.depth = PyThread_get_thread_ident(), 1
                return True
            finally:
                self.turnstile.release()
        finally:
            self.waiting -= 1

    cdef inline void give(self) noexcept:
        self.depth -= 1
        if self.waiting and not self.depth and self.bell.locked():
            self.bell.release()

    def acquire(self, blocking=True, timeout=-1):
        return self.take() or self.wait(timeout if blocking else 0)

    def release(self):
        if not self.depth or self.owner != PyThread_get_thread_ident():
            raise RuntimeError("this thread doesn't hold the lock")
        self.give()

    def __enter__(self):
        return self.take() or self.wait(-1)

    def __exit__(self, kind, error, traceback):
        self.give()


@cython.final
@cython.no_gc
@cython.freelist(16)
cdef class _Held:
    cdef Lock lock

    def __dealloc__(self):
        if self.lock is not None:
            self.lock.give()


cdef object held(lock):
    """Take a lock until the result is dropped."""
    if type(lock) is not Lock:
        # What a forked child has in its place, which raises.
        return lock.__enter__()
    cdef _Held result = _Held.__new__(_Held)
    if (<Lock>lock).take() or (<Lock>lock).wait(-1):
        result.lock = <Lock>lock
    return result


cdef bint same_tuples(tuple a, tuple b) except -1:
    if len(a) != len(b):
        return False
    for k in range(len(a)):
        if a[k] is not b[k] and a[k] != b[k]:
            return False
    return True


# Each has a function, four arguments and the result. A call may be in either of two neighbours.
cdef PyObject *_calls[4096][6]


cdef object recalled(function, int count, a, b, c, d):
    """A call of a cached function. Arguments that it has had lately need no hashing."""
    cdef PyObject **call
    cdef PyObject *key[5]
    key[:] = [<PyObject *>function, <PyObject *>a, <PyObject *>b, <PyObject *>c, <PyObject *>d]
    cdef unsigned long long mixed = 0
    cdef int k
    for k in range(5):
        mixed += <size_t>key[k] << 3 * k
    cdef int first = 2 * (mixed * 0x9E3779B97F4A7C15ULL >> 53)
    for k in range(2):
        call = _calls[first + k]
        if (
            call[0] == key[0] and call[1] == key[1] and call[2] == key[2] and call[3] == key[3]
            and call[4] == key[4]
        ):
            return <object>call[5]
    result = function(*(a, b, c, d)[:count])
    cdef PyObject *oldest[6]
    oldest[:] = _calls[first + 1]
    _calls[first + 1][:] = _calls[first]
    for k, each in enumerate((function, a, b, c, d, result)):
        Py_INCREF(each)
        _calls[first][k] = <PyObject *>each
    # Last, since it may run any code.
    for k in range(6):
        Py_XDECREF(oldest[k])
    return result
