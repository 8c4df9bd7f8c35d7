"""Reads the part of the scene format (docs/scene-format.md) that the peers can render."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

TOKEN = re.compile(r'\s+|//[^\n]*|("[^"]*"|[A-Za-z_]\w*|[-+]?[\d.][\d.eE+-]*|\S)')


@dataclass
class Node:
    """A RON struct or variant: `Name(1, 2)` has items, `Name(a: 1)` has fields."""

    name: str | None
    items: list[Any] = field(default_factory=list)
    fields: dict[str, Any] = field(default_factory=dict)

    def __getitem__(self, key: str) -> Any:
        return self.fields[key]

    def get(self, key: str, default: Any = None) -> Any:
        return self.fields.get(key, default)


def load(path: Path) -> Node:
    scene: Node = Parser(path.read_text(encoding="utf-8")).value()
    return scene


class Parser:
    """Tuples become lists, and every number a float."""

    def __init__(self, text: str) -> None:
        # Reversed, so that the next token is the last.
        self.tokens: list[str] = [token for token in TOKEN.findall(text) if token][::-1]

    def take(self, token: str) -> bool:
        found = self.tokens[-1] == token
        if found:
            self.tokens.pop()
        return found

    def until(self, closer: str) -> Iterator[None]:
        """Yields before each element of a list that commas divide."""
        while not self.take(closer):
            yield
            self.take(",")

    def value(self) -> Any:
        token = self.tokens.pop()
        if token == "(":
            node = self.body(None)
            return node.items or node
        if token == "[":
            return [self.value() for _ in self.until("]")]
        if token == "{":
            return dict(self.entry() for _ in self.until("}"))
        if token[0] == '"':
            return token[1:-1]
        if token in ("true", "false"):
            return token == "true"
        if not token[0].isalpha():
            return float(token)
        return self.body(token) if self.take("(") else Node(token)

    def entry(self) -> tuple[str, Any]:
        key = self.tokens.pop().strip('"')
        self.take(":")
        return key, self.value()

    def body(self, name: str | None) -> Node:
        node = Node(name)
        for _ in self.until(")"):
            if self.tokens[-2] == ":":
                node.fields.update([self.entry()])
            else:
                node.items.append(self.value())
        return node
