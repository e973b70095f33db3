"""What users call, from Python or through a command. The keywords that they share are runs/options.py."""
