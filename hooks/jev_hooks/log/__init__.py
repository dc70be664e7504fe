"""The log of decisions, read back: explained, counted, tuned on and exported. `audit` adds past turns to it."""
