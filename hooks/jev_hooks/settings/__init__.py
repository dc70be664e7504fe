"""Variables, and the settings files that they may come from."""
