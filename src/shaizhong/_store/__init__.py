"""Tables' logs on SQLite or PostgreSQL. What the entries say is not this layer's concern."""
