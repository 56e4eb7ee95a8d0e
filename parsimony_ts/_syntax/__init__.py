"""Bytes to a sequence of units, or to the reason why not. Never touches files, git or sockets."""
