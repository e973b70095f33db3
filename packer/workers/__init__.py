"""The methods as workers, one file for each. staff.py says which of them serve which goal."""
