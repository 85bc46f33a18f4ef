from agent_profile.onec.metadata import designer, xmlfile
from agent_profile.onec.syntax.xml.nodes import NAMESPACES, Node, document


def type_of(element):
    """What any element with types says, also where the model does not look."""
    declared = {f"xmlns:{prefix}": namespace for prefix, namespace in NAMESPACES.items()}
    return designer.read_type(xmlfile.parse(document(Node("Type", declared, "", element.to_node().children))))
