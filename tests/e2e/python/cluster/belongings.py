"""Data of many kinds, and the check that a server still has it and works on it."""

from .node import Node
from .people import friends, log_in, open_room, texts

FILE = b"Kites need wind.\n" * 20_000
AUDIT = "/v1/audit-events?limit=100"


class Belongings:
    def __init__(self, node: Node) -> None:
        self.ada, self.ben = ada, ben = friends([node])
        self.room = open_room([node], [ada, ben])
        ada.send(node, ben, "Kites on Sunday? 风筝 🪁")
        ada.at(node).post(self.room, text="Boats on Monday?")
        self.file = ada.send_file(node, ben, FILE)
        self.held = ben.send(node, ada, "Kites, please.")["message"]
        self.lines = ben.lines(node)
        self.records = ada.at(node).get(AUDIT)["events"]
        self.platform_key = node.client().get("/v1/platform")["platform_key"]

    def check(self, node: Node) -> None:
        """It adds lines, so it is for one check of each copy."""
        ada, ben = self.ada, self.ben
        assert node.client().get("/v1/platform")["platform_key"] == self.platform_key
        assert ben.lines(node) == self.lines
        records = ada.at(node).get(AUDIT)["events"]
        assert [record for record in records if record in self.records] == self.records
        assert ben.download(node, self.file) == FILE
        assert log_in(node, ada.username).status == 200

        ben.decide(node, self.held)
        assert texts(ada.lines(node)) == ["Boats on Monday?", "Kites, please."]
        ada.send(node, ben, "Or trains?")
        ada.at(node).post(self.room, text="Or planes?")
        assert texts(ben.lines(node)) == [*texts(self.lines), "Or trains?", "Or planes?"]
        assert "is whole" in node.run("audit", "verify")
