"""Plain pytest inside a student's process, for a lab with `same_process = true`.

All of this runs beside student code, and the grader reads only its reports. The grader's side is
`grading/same_process.py`.
"""
