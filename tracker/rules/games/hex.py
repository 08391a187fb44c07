"""Any game of sheets, critical tables and per-turn rolls: Ploesti, Blue Sky and a club's own."""

from tracker.rules.base import Rules
from tracker.rules.commands import common, damage, sheets


class HexRules(Rules):
    commands = common.COMMANDS | damage.COMMANDS | sheets.COMMANDS
