"""Static web pages. They need no server, and load nothing but their own pictures."""
