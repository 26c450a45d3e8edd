"""The workers that call models."""
