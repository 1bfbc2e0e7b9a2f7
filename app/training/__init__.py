"""Training the reader's model on its examples: `python -m shopwalker.training`."""
