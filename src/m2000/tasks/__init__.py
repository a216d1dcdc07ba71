"""The games that entrants build. `table` names them."""
