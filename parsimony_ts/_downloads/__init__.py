"""Everything that comes over HTTP: the client, the cache of downloads, and the publications."""
