"""The actions of every game. Each module is found by being here."""
