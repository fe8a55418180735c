"""Scores to coordinations. Spans here count words."""
