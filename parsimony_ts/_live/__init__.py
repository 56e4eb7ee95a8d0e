"""A repository's working tree, index or commits against a base, and a working tree kept current."""
