"""Long jobs: executors, the cache, progress and cancelling."""
