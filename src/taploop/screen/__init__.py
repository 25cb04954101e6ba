"""Pure functions from an accessibility tree to what a person sees and can do."""
