"""Reads tables as people save them, turns their columns into points, and writes them out again."""
