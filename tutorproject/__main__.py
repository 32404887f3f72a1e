from tutorproject.cli import main

main()
