"""What software ran, as the journal tells it, and whether an install is still that software."""
