"""Conducting a run: the phase state machine, packets, wipes, the run folder and its replay."""
