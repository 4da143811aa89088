"""One package for each kind of grading."""
