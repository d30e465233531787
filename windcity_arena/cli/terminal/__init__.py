"""What the commands print: text, tables and the board."""
