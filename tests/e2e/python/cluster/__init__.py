"""Several nodes on a real PostgreSQL and NATS, as their clients and their operator see them."""
