"""Runs a suite's checks against a student's file, and explains the result. No student code runs here."""
