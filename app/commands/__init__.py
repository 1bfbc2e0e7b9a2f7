"""One module for each `shopwalker` command: `add_arguments(parser)` and `run(arguments)`."""
