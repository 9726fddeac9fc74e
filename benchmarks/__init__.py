"""Times jitarray beside its peers."""
