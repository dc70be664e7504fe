"""JSON, Markdown and words, and text that is safe to show."""
