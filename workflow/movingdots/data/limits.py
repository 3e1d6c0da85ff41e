"""The largest input that is accepted."""

MAX_FILE_BYTES = 500_000_000
MAX_PARTICIPANTS = 10_000
MAX_TRIALS = 6_000_000  # the most participants, each with a run of the paper's task
MAX_TRIALS_EACH = 100_000
MAX_FILES = 100_000
MAX_LEVELS = 24
MAX_NAME_LENGTH = 80
