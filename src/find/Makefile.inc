# One tour, on boards of any size.
