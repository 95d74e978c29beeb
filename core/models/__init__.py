"""The algorithms. They know no project, file format or window."""
