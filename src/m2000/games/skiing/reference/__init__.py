"""The reference game. It needs nothing outside this folder, so that calibration can commit it as an entrant's game."""
