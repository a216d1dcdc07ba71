"""Conducting a run of any task: phases, packets, wipes, commits, resuming, the run folder and its replay."""
