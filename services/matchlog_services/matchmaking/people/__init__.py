"""People and their tokens: signing up, invitations and revoking."""
