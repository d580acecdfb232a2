"""`python -m spacy kanbun …`. Importing a command's module registers it."""
