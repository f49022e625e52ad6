"""The outcome of extracting one file, packed as it travels between workers, the cache and the store."""

from msgspec import Struct, msgpack

from graphify.model.facts import Facts
from graphify.model.records import FileStatus


class Extracted(Struct, array_like=True, gc=False):
    status: FileStatus
    reason: str = ""
    # `Facts`, less the fields below, which are stored apart.
    facts: bytes = b""
    interface: bytes = b""
    declares: tuple[str, ...] = ()
    strings: bytes = b""


decode_extracted = msgpack.Decoder(Extracted).decode
decode_facts = msgpack.Decoder(Facts).decode
decode_interface = msgpack.Decoder(dict[str, bytes]).decode
