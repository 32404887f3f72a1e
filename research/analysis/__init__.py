"""Summaries by arm, and the statistics behind them."""
