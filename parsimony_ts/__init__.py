"""Measure how much code a change adds."""
