"""What situations are made with: the team, its chats and lines, and the ways to word them."""
