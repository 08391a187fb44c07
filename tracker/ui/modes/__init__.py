"""The states of the key machine. The top one gets every key, so typing ahead never misses a change of focus."""
