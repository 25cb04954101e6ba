"""Where typed values meet a screen: one matcher and one judge."""
