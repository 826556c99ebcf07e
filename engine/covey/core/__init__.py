"""What every other package uses: errors, notices, settings, progress, messages and files."""
