"""The views of the data and its clusters. `tabs.ViewTabs` holds them all."""
