"""A repository's working tree, index or commits against a base, and a working tree kept current."""

# As the base of a watch, this names what lies before the first commit, whichever hash a repository uses.
EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
