"""What is secret, and how it is removed from text."""
