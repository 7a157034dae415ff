"""Engines propose candidates and judge questions; the stages decide."""
