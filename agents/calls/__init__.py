"""Calling a chat model: providers, profiles, system prompts, daily caps and the ledger."""
