"""Questions, their keys, and grading an answer against one."""
