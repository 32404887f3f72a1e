"""Stands in for the screening models while they are switched off, as they are in most tests.

It knows a few names, and finds distress and harm only in phrases that a test has taught it.
"""

from core.language import Cause, Reader, Role, Signs, Unavailable


class StandIn:
    def __init__(self):
        self.distress, self.harm, self.names = [], [], ["민준", "서연", "Emma", "Oliver"]
        self.is_away = False

    def signs(self, passages):
        self._require_presence()
        return [
            Signs(
                distress=float(any(phrase in passage for phrase in self.distress)),
                harm=float(any(phrase in passage for phrase in self.harm)),
                name=float(any(name in passage for name in self.names)),
            )
            for passage in passages
        ]

    def explicitness(self, passages):
        self._require_presence()
        return [0.0] * len(passages)

    def install(self, set_attribute=setattr):
        for method in ("signs", "explicitness"):
            set_attribute(Reader, method, self._unless_switched_on(method))

    def _unless_switched_on(self, method):
        real = getattr(Reader, method)

        def read(reader, passages):
            is_off = reader.lacks(Role.SCREENING) == Cause.OFF
            return getattr(self, method)(passages) if is_off else real(reader, passages)

        return read

    def _require_presence(self):
        if self.is_away:
            raise Unavailable(Role.SCREENING, Cause.FAILED)
