def question_vector(library, question, classroom, turn):
    return None
