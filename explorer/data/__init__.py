"""The immutable dataset, its edits and splits, and where data comes from."""
