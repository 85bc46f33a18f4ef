"""What an extension may own, what it copies from its base, and what the platform then controls."""

from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.kinds import Kind

# The oldest compatibility mode in which an extension may have an object of its own.
OWN_OBJECT_SINCE = {
    kinds.COMMON_MODULE: (8, 3, 9),
    kinds.ROLE: (8, 3, 9),
    kinds.CATALOG: (8, 3, 11),
    kinds.DOCUMENT: (8, 3, 11),
    kinds.INFORMATION_REGISTER: (8, 3, 11),
    kinds.ENUM: (8, 3, 12),
    kinds.ACCUMULATION_REGISTER: (8, 3, 13),
    kinds.SESSION_PARAMETER: (8, 3, 14),
    kinds.CONSTANT: (8, 3, 16),
    kinds.FUNCTIONAL_OPTION: (8, 3, 16),
    kinds.EVENT_SUBSCRIPTION: (8, 3, 17),
    kinds.DEFINED_TYPE: (8, 3, 20),
    kinds.SCHEDULED_JOB: (8, 3, 23),
}
OWN_FIELD_SINCE = (8, 3, 11)
OWN_ENUM_VALUE_SINCE = (8, 3, 12)
OWN_PREDEFINED_SINCE = (8, 3, 20)
MODE_IF_UNSET = (8, 3, 8)

# Formats before this one put ObjectBelonging after the name and the comment.
BELONGING_FIRST_SINCE = (2, 13)
# From this format on, every adopted item has an InternalInfo, if only an empty one.
INTERNAL_INFO_SINCE = (2, 13)
ADOPTED_HEADING: tuple[str, ...] = ("ObjectBelonging", "Name", "Synonym", "Comment", "ExtendedConfigurationObject")

# Every copied property is checked against the base when the extension is applied, so only Designer's are copied.
COPIED_PROPERTIES = {
    "Language": "LanguageCode",
    "CommonModule": "Global ClientManagedApplication Server ExternalConnection ClientOrdinaryApplication ServerCall",
    "InformationRegister": "InformationRegisterPeriodicity WriteMode",
    "AccumulationRegister": "RegisterType",
    "CommandGroup": "Category",
    "FunctionalOption": "Location",
    "XDTOPackage": "Namespace",
    **dict.fromkeys(("Form", "CommonForm"), "FormType"),
    **dict.fromkeys(("Template", "CommonTemplate"), "TemplateType"),
    **dict.fromkeys(("Command", "CommonCommand"), "Group"),
    **dict.fromkeys(("Attribute", "Dimension", "Resource", "AddressingAttribute", "CommonAttribute"), "Type"),
    **dict.fromkeys(("Constant", "SessionParameter", "DefinedType", "StyleItem", "FilterCriterion"), "Type"),
}
# A standard attribute exists in the extension only with the properties that bring it about.
STANDARD_ATTRIBUTE_NEEDS = {
    "Code": ("CodeLength", "CodeType", "CodeAllowedLength"),
    "Description": ("DescriptionLength",),
    "Parent": ("Hierarchical", "HierarchyType"),
    "IsFolder": ("Hierarchical", "HierarchyType"),
    "Owner": ("Owners",),
    "Number": ("NumberType", "NumberLength", "NumberAllowedLength"),
}
# What must equal the base's wherever an adopted item has it.
CONTROLLED_PROPERTIES = """Type CommandParameterType Owners Hierarchical HierarchyType CodeLength CodeType
    CodeAllowedLength DescriptionLength NumberType NumberLength NumberAllowedLength NumberPeriodicity CheckUnique
    LanguageCode FormType TemplateType RegisterType InformationRegisterPeriodicity WriteMode Global Server
    ServerCall ExternalConnection ClientManagedApplication ClientOrdinaryApplication Privileged ReturnValuesReuse
    Group Category Location Namespace Balance Correspondence CompatibilityMode InterfaceCompatibilityMode"""

# The lists to which an extension can add.
EXTENDABLE_LISTS = ("RegisterRecords", "Content", "BasedOn")
# Those that Designer writes at once, with nothing in them.
EMPTY_WHEN_ADOPTED = {"Document": "RegisterRecords", "Subsystem": "Content", "FilterCriterion": "Content"}


def takes_own_fields(adopted: Kind) -> bool:
    return not adopted.is_register and adopted not in kinds.CHART_KINDS


def wider_type_since(adopted: Kind) -> tuple[int, ...]:
    """The oldest compatibility mode in which an extension may add to the type of an adopted item."""
    return (8, 3, 20) if adopted is kinds.DEFINED_TYPE else (8, 3, 18)
