"""What the pipeline for Japanese finds, as records, CoNLL-U and glosses: for commands, handouts and the editor."""
