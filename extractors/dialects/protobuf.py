import re

from extractors.parsing import Dialect, Found

_RPC_HEADER = re.compile(rb"[^{;]*")


class Protobuf(Dialect):
    grammar = "proto"

    def signature(self, found: Found, source: bytes) -> str:
        header = _RPC_HEADER.match(source, found.captures["name"][0].end_byte, found.node.end_byte)
        return self.tidy(header[0].decode(errors="replace")) if header else ""
