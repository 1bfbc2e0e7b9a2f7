"""Shopwalker: conversational shopping search on a finite-state transducer."""
