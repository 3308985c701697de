"""The code that runs beside a student's. It judges nothing, and the judge trusts none of it."""
