"""From words to typed steps, conditions and consent. Nothing else reads English."""
