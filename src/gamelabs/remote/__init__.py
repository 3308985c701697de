"""The test's side of a call of student code: proxies, requests, and the record of each call."""
