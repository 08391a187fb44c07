"""Turning a table as published into a rules file, in six steps.

sources   any file as lines of cells: markup, pages, elements, stacks
marking   which lines start with a range: ranges, across, signed, shapes, lists
layout    which lines make a table, and what stands around it: runs, verdicts, wrapping
reading   what each table means: mending, cells, spacing, misfits, signs, dice, faces, columns, modifiers, notes, rows
audit     whether the outcome is plainly right
writing   the rules file, and what the user is told: preview

A step that knowingly guesses records a doubt on the table that it found. The audit answers for all the rest.
"""
