"""Python runs this as it starts, in each server and command that has this folder in its PYTHONPATH."""

import sys

if "core.language.process" not in sys.orig_argv:
    from screening_stand_in import StandIn

    StandIn().install()
