"""Worker processes, in which a crash or an endless parse costs one job and no more."""
