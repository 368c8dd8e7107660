"""The job from end to end, and when it runs."""
