"""The window primitive: each result comes from the elements at fixed offsets from its place."""
