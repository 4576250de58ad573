"""The document: everything that a run is a pure function of."""
