"""Makes the enums of codes.pxd visible to Python."""
