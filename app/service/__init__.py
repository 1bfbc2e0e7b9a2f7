"""The HTTP service: durable conversations, a page to shop in, and a page to review them."""
