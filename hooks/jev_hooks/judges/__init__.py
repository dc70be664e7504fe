"""The gate that everything bound for a judge passes, and a file for each kind of judge."""
