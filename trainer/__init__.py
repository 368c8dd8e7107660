"""From a snapshot of the graph to ranked, calibrated suggestions."""
