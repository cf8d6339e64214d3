"""What the trainers of the two views share: the loop, the optimiser and the critic."""
