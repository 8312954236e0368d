"""The learner `best`: finalists share β, and the lowest bound wins. docs/theory.md says why."""
