"""Model folders, and running an exported model without torch."""
