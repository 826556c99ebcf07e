"""Reports on a run, for someone who was not there."""
