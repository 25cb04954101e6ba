"""The loop, and the one path by which an action reaches a device."""
