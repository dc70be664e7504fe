"""What the agent did, in order: checks that it ran, files that it changed, and git actions."""
