"""Devices, memory and built kernels. The only layer that uses pyopencl."""
