"""Tokens, scopes and sign-in links."""
