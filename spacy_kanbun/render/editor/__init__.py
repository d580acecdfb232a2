"""The page of `spacy kanbun serve`. The browser keeps the work; the server reads, corrects and sets it."""
