"""What each view shows, worked out from the Loom's answers. Pages and the API share these."""
