"""Labelled decisions, replayed under other thresholds."""
