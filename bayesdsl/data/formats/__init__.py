"""A reader for each kind of file. Each gives a `Sheet`, and leaves the meaning of its cells to that."""
