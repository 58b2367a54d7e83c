"""The limits that the manual promises. Past one, Radar refuses quickly and says why."""

MB = 1_000_000

REPLY_BYTES = 15 * MB  # After decompression.
REPLY_SECONDS = 30
FEED_ENTRIES = 5_000
OPML_FEEDS = 20_000
STACK_FILE_BYTES = 50 * MB
SUBSCRIBER_ROWS = 100_000

TRIAL_OUTPUT_BYTES = 1 * MB
TRIAL_SECONDS = 5 * 60
CYCLE_TRIAL_SECONDS = 15 * 60
