"""The state folder: logs, and what hooks remember of a conversation."""
