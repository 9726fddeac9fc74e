"""What the namespace has beyond the standard."""
