"""From the public corpora and the project's own labels to training samples and dev sets."""
