"""Every format that Covey writes."""
