"""Training and measuring the tools for historical Japanese."""
