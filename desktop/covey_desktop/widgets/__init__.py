"""The parts from which panels, dialogs and views are built."""
