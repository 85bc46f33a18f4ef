"""The tool through which a model calls those that are not in its list. Outside this package a call has its own name."""

from dataclasses import replace

from agent_profile.core.messages import ToolCall
from agent_profile.core.toolbox import GATEWAY
from agent_profile.llm.arguments import parse_arguments

_NAME_KEYS = ("name", "tool", "tool_name")
_ARGUMENT_KEYS = ("args", "arguments", "parameters", "input")


def unwrapped(call: ToolCall) -> ToolCall:
    """The call that a gateway call carries. Weak models rename the two fields, or put the arguments beside the name."""
    if call.name != GATEWAY:
        return call
    rest = dict(call.arguments)
    # With both, "name" is one of the tool's own arguments.
    name = rest.pop(next((key for key in reversed(_NAME_KEYS) if key in rest), ""), None)
    if not isinstance(name, str) or not name.strip():
        return call
    inner = rest.pop(next((key for key in _ARGUMENT_KEYS if isinstance(rest.get(key), dict | str)), "args"), None)
    arguments, problem = parse_arguments(inner) if isinstance(inner, str) else (inner, "")
    arguments = rest | (dict(arguments) if isinstance(arguments, dict) else {})
    return replace(call, name=name.strip(), arguments=arguments, problem=problem, through_gateway=True)


def as_written(call: ToolCall) -> ToolCall:
    """The call in the form that the model gave it, which is how a provider expects it back."""
    if not call.through_gateway:
        return call
    return replace(call, name=GATEWAY, arguments={"name": call.name, "args": call.arguments}, through_gateway=False)
