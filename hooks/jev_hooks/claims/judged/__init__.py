"""What a judge is shown of a turn, and what its answers count for."""
