#!/usr/bin/env python
from tutorproject.cli import main

if __name__ == "__main__":
    main()
