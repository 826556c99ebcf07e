"""What clusters are like, in the file's own units and words."""
