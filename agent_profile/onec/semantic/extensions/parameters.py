"""Whether an interceptor's parameters still follow those of the method that it intercepts."""

from agent_profile.host.paths import fold
from agent_profile.onec.syntax.bsl.outline import Method


def is_outdated(method: Method, original: Method) -> bool:
    """Names are free, but another count, the same name at another place, or another «Знач» is a changed signature."""
    by_value = [[parameter.by_value for parameter in side.parameters] for side in (method, original)]
    return by_value[0] != by_value[1] or not are_in_place(method, original)


def parameter_keys(method: Method) -> list[str]:
    return [fold(parameter.name) for parameter in method.parameters]


def are_in_place(method: Method, original: Method) -> bool:
    ours, theirs = parameter_keys(method), parameter_keys(original)
    return len(ours) == len(theirs) and all(
        name == other or name not in theirs for name, other in zip(ours, theirs, strict=True)
    )
