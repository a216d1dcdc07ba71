"""From a campaign's runs to its report."""
