"""Loops. The flow is one way: source, pattern, arrangement, pieces."""
