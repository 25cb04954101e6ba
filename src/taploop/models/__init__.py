"""Planners, choosers and grounders."""
