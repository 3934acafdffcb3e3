"""The Guardrails page."""
