"""Operators gather options, call one plain function and report."""
