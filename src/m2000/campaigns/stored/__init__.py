"""The folder of a campaign's runs and receipts."""
