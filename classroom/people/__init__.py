"""Schools, accounts, classrooms, teams and learners, and the cards that pupils sign in with."""
