"""Files to columns. The only user of polars, and of the libraries for each format."""
