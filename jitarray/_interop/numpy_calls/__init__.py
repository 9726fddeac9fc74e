"""NumPy's functions on our arrays.

Each TABLE maps one of NumPy's functions to ours. Ours gets the operands by position and, under
NumPy's names, only the options that differ from NumPy's defaults. It never gets `out`.
"""
