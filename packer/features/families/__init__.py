"""What the features share that go through many puzzles: their runs, tables and files."""
