"""The functions of `jitarray.scipy.signal`."""
