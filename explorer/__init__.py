"""ML Explorer: draw points, pick an algorithm and watch it learn."""
