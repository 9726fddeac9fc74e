"""`python -m jitarray run`: a script whose NumPy is jitarray."""
