"""A tab's state on the server: messages in, replies out."""
