"""Morrowind's heads in the interface."""
