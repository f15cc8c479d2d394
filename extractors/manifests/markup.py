"""XML manifests."""

import re
from xml.etree.ElementTree import Element, ParseError, fromstring

from extractors.facts import MalformedError

_ENTITY = re.compile(r"&(?!#|(?:amp|lt|gt|quot|apos);)")
_DECLARATION = re.compile(r"\A(\s*)<\?xml[^>]*>")


def xml_root(text: str, tag: str) -> Element:
    """The root element, without namespaces. Entities stay as written, so none can expand or read a file."""
    try:
        root = fromstring(_ENTITY.sub("&amp;", _DECLARATION.sub(r"\1", text)))
    except ParseError as error:
        raise MalformedError(f"not valid XML at line {error.position[0]}") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag != tag:
        raise MalformedError(f"the root element is not <{tag}>")
    return root
