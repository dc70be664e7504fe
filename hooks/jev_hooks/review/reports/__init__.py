"""Reports as reviewers write them, in Markdown and in JSON."""
