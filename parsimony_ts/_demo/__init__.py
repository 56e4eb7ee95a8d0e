"""The made-up sample that `demo` scores."""
