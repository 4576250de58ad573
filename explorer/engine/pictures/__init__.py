"""One file per picture: each turns a moment into shapes, and does all the maths for its view."""
