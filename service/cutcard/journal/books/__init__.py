"""Gaming days: which records are booked on which day of each operator."""
