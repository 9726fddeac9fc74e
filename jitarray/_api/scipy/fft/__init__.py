"""The functions of scipy.fft."""
