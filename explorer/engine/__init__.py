"""Advances and replays runs, and turns a step into ready-to-draw shapes."""
