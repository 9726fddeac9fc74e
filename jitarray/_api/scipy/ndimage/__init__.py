"""The functions of `scipy.ndimage`, by the chapters of its manual."""
