"""The maths of the course: features, losses, penalties, optimizers and models."""
