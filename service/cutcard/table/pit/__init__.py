"""The rulings of supervisors."""
