"""Reading the log: what the hooks did, and what other thresholds would have done."""
