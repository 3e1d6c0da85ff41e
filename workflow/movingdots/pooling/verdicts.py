"""What may be concluded from an effect. Tables, figures and the report use these words."""

CLEAR = "clear"
"""Its interval would exclude zero even if widened for the number of parameters."""
TENTATIVE = "tentative"
"""Its 95% interval excludes zero."""
UNCLEAR = "no clear effect"
UNINFORMED = "not informed by the data"
FAILED = "failed its checks"
NOT_ESTIMATED = "not estimated"

FOUND = (CLEAR, TENTATIVE)
SOUND = (*FOUND, UNCLEAR)
