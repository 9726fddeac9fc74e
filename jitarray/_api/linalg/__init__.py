"""The functions of the linalg extension."""
