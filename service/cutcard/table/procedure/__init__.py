"""What has gone wrong in the procedure: irregularities, their remedies, and the halt."""
