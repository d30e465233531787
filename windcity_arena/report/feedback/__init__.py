"""A private folder for each team: its results, faults and output, and nothing private of a rival's."""
