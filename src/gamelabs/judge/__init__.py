"""Runs a suite's checks against a student's file from outside, and explains the result."""
