"""Cuts C into its top-level declarations and directives, and finds the names that each defines.

This reads the library's own style of C, and is no general parser.
"""

import re
from dataclasses import dataclass, field
from typing import Dict, Iterator, List, Set, Tuple

TOKEN = re.compile(
    r"""/\*.*?\*/ | //[^\n]* | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*'
      | ^\#(?:/\*.*?\*/|\\\n|[^\n])* | \d[\w.]* | \w+ | -> | \n | [ \t]+ | .""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
DEFINE = re.compile(r"#define (\w+)(?:\(([^)]*)\))?(.*)", re.DOTALL)
WRITES_FUNCTION = re.compile(r"\b(static|FH_INLINE|FH_KERNEL)\b.*\) {", re.DOTALL)
OPENERS, CLOSERS = ("(", "[", "{"), (")", "]", "}")
# What may stand before a parenthesis without being the name that is declared.
NOT_NAMES = {"_Alignas", "_Static_assert", "FH_KERNEL", "FH_DECLARE_KERNEL"}

Macros = Dict[str, Tuple[List[str], str]]


@dataclass
class Item:
    """A declaration or a directive."""

    file: str
    lead: str  # the comments and space before it
    text: str
    names: Set[str] = field(default_factory=set)

    @property
    def is_directive(self) -> bool:
        return self.text.startswith("#")


def is_code(token: str) -> bool:
    return not token.isspace() and not token.startswith(("/*", "//"))


def code_of(text: str) -> List[str]:
    return [token for token in TOKEN.findall(text.lstrip("#")) if is_code(token)]


def with_depths(code: List[str]) -> Iterator[Tuple[int, str, int]]:
    """Each token's index, text and depth. A bracket has the depth of what surrounds it."""
    depth = 0
    for i, token in enumerate(code):
        depth -= token in CLOSERS
        yield i, token, depth
        depth += token in OPENERS


def names_defined(text: str) -> Set[str]:
    """The macros, tags, types, enumerators, and file-local functions and variables."""
    if text.startswith("#"):
        define = DEFINE.match(text)
        return {define[1]} if define else set()
    code = code_of(text)
    names = set()
    wants_name = bool({"typedef", "static", "FH_INLINE"} & set(code[:3]))
    in_enum = False
    for i, token, depth in with_depths(code):
        before = code[i - 1]
        if depth == 1 and in_enum and before in ("{", ","):
            names.add(token)
        if depth > 0:
            continue
        if token == "{":
            in_enum = "enum" in code[max(i - 2, 0) : i]
            if i >= 2 and code[i - 2] in ("struct", "union", "enum"):
                names.add(before)
        elif token == "}":
            in_enum = False
        elif token == ",":
            names.update([before] if wants_name else [])
            wants_name = bool(names)
        elif wants_name and token in ("(", "[", "=", ";") and before not in NOT_NAMES:
            is_pointer = token == "(" and code[i + 1] == "*"
            names.add(code[i + 2] if is_pointer else before)
            wants_name = False
    return {name for name in names if name.isidentifier()}


def expand(call: str, macros: Macros) -> str:
    """The text that a call of one of the macros stands for."""
    name, _, rest = call.partition("(")
    parameters, body = macros[name]
    tokens = TOKEN.findall(rest[:-1])
    arguments = [""]
    for _, token, depth in with_depths(tokens):
        if token == "," and depth == 0:
            arguments.append("")
        else:
            arguments[-1] += token
    values = dict(zip(parameters, (argument.strip() for argument in arguments)))
    body = re.sub(r"\w+", lambda word: values.get(word[0], word[0]), body)
    return re.sub(r" *\\\n(?:    )?", "\n", body).replace("##", "").strip()


def items_of(file: str, source: str, macros: Macros) -> Iterator[Item]:
    """A macro that writes functions is added to `macros`, and its calls come back expanded."""
    lead, text, depth, previous, is_function = "", "", 0, "", False
    for token in TOKEN.findall(source):
        if not text and not is_code(token):
            lead += token
            continue
        text += token
        if token == "{" and depth == 0:
            is_function = previous == ")"
        depth += (token in OPENERS) - (token in CLOSERS)
        previous = token if is_code(token) else previous
        if depth > 0:
            continue
        if token == ")" and text.partition("(")[0] in macros:
            for item in items_of(file, expand(text, macros), macros):
                item.lead = "\n\n"
                yield item
        elif text.startswith("#") or token == ";" or (token == "}" and is_function):
            define = DEFINE.match(text)
            if define and define[2] and WRITES_FUNCTION.search(text):
                macros[define[1]] = (re.findall(r"\w+", define[2]), define[3])
            elif text != ";":
                yield Item(file, lead, text, names_defined(text))
        else:
            continue
        lead, text, is_function = "", "", False
    if text:
        raise SystemExit(f"{file}: cannot find the end of: {text[:80]}")


def renamed(text: str, names: Set[str], prefix: str) -> str:
    """Puts the prefix before each of the names, but not before a member that is spelt the same."""
    directive = "#" if text.startswith("#") else ""
    tokens = TOKEN.findall(text[len(directive) :])
    places = [i for i, token in enumerate(tokens) if is_code(token)]
    code = [tokens[i] for i in places]
    is_struct = code[0] in ("typedef", "struct", "union") and "enum" not in code[:2]
    for i, token, depth in with_depths(code):
        if token in names:
            declares_member = is_struct and depth > 0 and code[i + 1] in (";", ",", "[")
            if code[i - 1] not in (".", "->") and not declares_member:
                tokens[places[i]] = prefix + token
    return directive + "".join(tokens)
