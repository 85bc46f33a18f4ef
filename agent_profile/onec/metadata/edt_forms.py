"""EDT's ``Form.form``, with items named by the tags that Designer gives them."""

from agent_profile.onec.metadata import xmlfile
from agent_profile.onec.metadata.edt import designer_name, read_multilingual, read_type
from agent_profile.onec.metadata.forms import FormAttribute, FormBody, FormCommand, FormItem, Handler
from agent_profile.onec.metadata.xmlfile import XSI_TYPE, Element, every, first, integer, line, local, text, text_of

# The tag of an item whose <type> is omitted, by its class.
_FIRST_TYPES = {
    "form:FormGroup": "ButtonGroup",
    "form:FormField": "LabelField",
    "form:Decoration": "PictureDecoration",
    "form:Addition": "SearchStringAddition",
}
_TAGS = {
    "Label": "LabelDecoration",
    "SpreadsheetDocumentField": "SpreadSheetDocumentField",
}


def read_form(data: bytes) -> FormBody:
    root = xmlfile.parse(data)
    if local(root) != "Form":
        raise ValueError(f"<{local(root)}> instead of <Form>")
    form = _item(root)
    return FormBody(
        tuple(map(_attribute, every(root, "attributes"))),
        form.children,
        tuple(map(_command, every(root, "formCommands"))),
        tuple(map(_attribute, every(root, "parameters"))),
        form.handlers,
        form.title,
        first(root, "baseForm") is not None,
    )


def _item(element: Element) -> FormItem:
    name = text_of(element, "name")
    properties: dict[str, str] = {}
    handlers: list[Handler] = []
    children: list[FormItem] = []
    for part in (*element, *every(first(element, "extInfo"), "*")):
        tag = local(part)
        if tag == "handlers":
            handlers.append(_handler(part, text_of(part, "event"), name))
        elif tag == "items" or (tag not in ("attributes", "formCommands") and first(part, "id") is not None):
            children.append(_item(part))
        elif tag not in ("name", "id") and (written := text(part)):
            properties[designer_name(tag)] = written
    kind = _kind(element)
    if kind != "Button":
        properties.pop("Type", None)
    return FormItem(
        name,
        integer(text_of(element, "id")),
        kind,
        line(element),
        read_multilingual(element, "title"),
        _data_path(first(element, "dataPath")),
        properties.pop("CommandName", ""),
        tuple(handler for handler in handlers if handler.method),
        tuple(children),
        properties,
    )


def _data_path(element: Element | None) -> str:
    """Older projects wrap the path once for each script variant."""
    return text_of(element, "segments") or text_of(first(element, "paths"), "segments")


def _kind(element: Element) -> str:
    if local(element) != "items":
        return designer_name(local(element))
    item_class = element.get(XSI_TYPE, "")
    if item_class not in _FIRST_TYPES:
        return item_class.rpartition(":")[2]
    written = text_of(element, "type") or _FIRST_TYPES[item_class]
    return _TAGS.get(written, written)


def _handler(element: Element, event: str, owner: str) -> Handler:
    is_extension = element.get(XSI_TYPE, "").endswith("Extension")
    call_type = text_of(element, "callType") or ("Before" if is_extension else "")
    return Handler(event, text_of(element, "name"), call_type, owner, line(element))


def _command(element: Element) -> FormCommand:
    name = text_of(element, "name")
    actions = tuple(
        _handler(action, "Action", name) for action in every(first(element, "action"), "*") if text_of(action, "name")
    )
    title = read_multilingual(element, "title")
    return FormCommand(name, integer(text_of(element, "id")), line(element), title, actions)


def _attribute(element: Element) -> FormAttribute:
    settings = first(element, "extInfo")
    query = first(settings, "queryText") if text_of(settings, "customQuery") == "true" else None
    described = ("calculatedFields",) if query is None else ("fields", "calculatedFields")
    return FormAttribute(
        text_of(element, "name"),
        integer(text_of(element, "id")),
        read_type(first(element, "valueType")),
        line(element),
        read_multilingual(element, "title"),
        text_of(element, "main") == "true",
        tuple(map(_attribute, every(element, "columns"))),
        {
            _data_path(first(added, "tablePath")): tuple(map(_attribute, every(added, "columns")))
            for added in every(element, "additionalColumns")
        },
        query.text or "" if query is not None else "",
        line(query) if query is not None else 0,
        text_of(settings, "mainTable"),
        tuple(text_of(field, "dataPath") for tag in described for field in every(settings, tag)),
    )
