"""Getting the public corpora from their owners, into the layout that recipes expect."""
