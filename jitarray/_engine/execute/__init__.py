"""Gives planned work its buffers and its kernel, or puts it on the tape."""
