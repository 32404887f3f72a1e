"""The library assistant: cited answers from a teacher's documents."""
