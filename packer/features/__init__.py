"""The public functions. Each has one file or one folder, with its result and its constants."""
