"""The values that the packages above pass around."""
