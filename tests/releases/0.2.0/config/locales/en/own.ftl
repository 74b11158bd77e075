seat-taken = that seat is not free
