"""The mathematics behind the views: layouts, rasters, searches and outlines. No Qt."""
