cimport cython
from cpython.ref cimport PyObject, Py_REFCNT


@cython.final
cdef class Link:
    # The target has one link, which it clears as it goes.
    cdef PyObject *target


cdef Link new_link(target)
cdef object held(lock)
cdef object recalled(function, int count, a, b, c, d)
cdef bint same_tuples(tuple a, tuple b) except -1
cpdef bint is_word(value) noexcept


cdef inline void cut(Link link) noexcept:
    if link is not None:
        link.target = NULL


cdef inline object followed(link):
    if type(link) is not Link:
        return link()
    cdef PyObject *target = (<Link>link).target
    # A finalizer may run after the last reference has gone, and before the link is cleared.
    return <object>target if target != NULL and Py_REFCNT(<object>target) > 0 else None


cdef extern from "Python.h":
    bint PyUnicode_CHECK_INTERNED(text)
    PyObject *PyModule_GetDict(module)


cdef inline object member(module, name):
    return (<dict>PyModule_GetDict(module))[name]


cdef inline bint same(a, b) except -1:
    """`a == b`, for names and shapes."""
    if a is b:
        return True
    if type(a) is type(b):
        if type(a) is tuple:
            return same_tuples(<tuple>a, <tuple>b)
        if type(a) is str and PyUnicode_CHECK_INTERNED(a) and PyUnicode_CHECK_INTERNED(b):
            return False
    return a == b
