"""Practice on screen, fixed quizzes, and paper tests typed in by the teacher."""
