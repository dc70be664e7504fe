"""A decision as a small transcript for a bug report: found, cleaned, shrunk, and replayed to see that it holds."""
