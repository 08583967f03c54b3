"""Homework: a different one-update exercise for each student, the files to distribute, and grading.

`answers` defines the values that a sheet asks for. `generation` chooses each student's numbers from a seed
(see `seeds`). `rounding` finds how many decimals a student must keep. `grading` checks typed answers, and
`files` writes the files for the instructor.
"""
