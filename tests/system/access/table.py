"""Reads table.txt, and turns its rows into requests."""

import importlib
import pkgutil
from dataclasses import dataclass
from pathlib import Path
from string import Template

from google.protobuf import text_format
from google.protobuf.message_factory import GetMessageClass

import matchlog.v1

RPCS = {
    f"{service.name}.{rpc.name}": rpc
    for module in pkgutil.iter_modules(matchlog.v1.__path__, "matchlog.v1.")
    if module.name.endswith("_pb2")
    for service in importlib.import_module(module.name).DESCRIPTOR.services_by_name.values()
    for rpc in service.methods
}


@dataclass(frozen=True)
class Row:
    scene: str
    cells: dict[str, str]
    """By caller."""
    name: str
    """An RPC or a route."""
    text: str

    def __str__(self):
        return f"{self.scene}: {self.name} {self.text}".strip()

    def filled(self, names):
        return Template(self.text).substitute(names)

    def request(self, names, **ids):
        request = GetMessageClass(RPCS[self.name].input_type)()
        text_format.Parse(self.filled(names), request)
        streamed = request.DESCRIPTOR.name == "PlayRequest"
        part = getattr(request, request.WhichOneof("request")) if streamed else request
        for field in ids.keys() & part.DESCRIPTOR.fields_by_name.keys():
            setattr(part, field, getattr(part, field) or ids[field])
        return request


def _read(path):
    scene, callers = "", []
    for line in path.read_text().splitlines():
        if line.startswith("["):
            scene, callers = line[1 : line.index("]")], []
        elif not line or line.startswith("#"):
            continue
        elif not callers:
            callers = line.split()
        else:
            *cells, call = line.split(maxsplit=len(callers))
            name, _, text = call.partition("  ")
            yield Row(scene, dict(zip(callers, cells, strict=True)), name, text)


ROWS = list(_read(Path(__file__).with_name("table.txt")))
