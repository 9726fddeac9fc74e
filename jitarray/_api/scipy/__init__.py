"""SciPy's functions, by the modules of its manual. `jitarray.scipy` exports them."""
