"""A hook as a process, and the boundary that contains its faults."""
