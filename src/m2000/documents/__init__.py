"""What every document shares: the one loader, problems as data, findings and the scorecard."""
