"""The judge on demand: questions that Claude or the user asks directly."""
