"""Each feature keeps its own tables; Django finds them here."""

from research.coding import models as coding  # noqa: F401
from research.consent import models as consent  # noqa: F401
from research.export import models as export  # noqa: F401
from research.outcomes import models as outcomes  # noqa: F401
from research.protocol import models as protocol  # noqa: F401
from research.verification import models as verification  # noqa: F401
