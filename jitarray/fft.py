"""The fft extension of the standard."""
