"""Reading what people type, and saying what is wrong with it."""
