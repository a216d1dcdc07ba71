"""Playing a campaign's runs: here, on a cluster or by hand."""
