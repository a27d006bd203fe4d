"""Running a recipe: from corpora to scores and a report, in steps that are each done once."""
