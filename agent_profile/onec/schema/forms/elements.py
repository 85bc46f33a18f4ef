"""Which properties each kind of form element has, in the order in which the platform writes them."""

from collections.abc import Mapping

_SIZE = "Width AutoMaxWidth MaxWidth Height AutoMaxHeight MaxHeight HorizontalStretch VerticalStretch"
_PLACING = "GroupHorizontalAlign GroupVerticalAlign"
_TITLE = "Title TitleTextColor TitleFont"
_FIELD = f"""DataPath Visible UserVisible DefaultItem Enabled ReadOnly SkipOnInput Title TitleTextColor
    TitleBackColor TitleFont TitleLocation TitleHeight ToolTip ToolTipRepresentation WarningOnEditRepresentation
    WarningOnEdit Shortcut HorizontalAlign VerticalAlign {_PLACING} EditMode FixingInTable CellHyperlink AutoCellHeight
    ShowInHeader HeaderPicture HeaderHorizontalAlign ShowInFooter FooterDataPath FooterText FooterTextColor
    FooterBackColor FooterFont FooterPicture FooterHorizontalAlign"""
_GROUP = f"""Visible UserVisible Enabled ReadOnly EnableContentChange {_TITLE} ToolTip ToolTipRepresentation Shortcut
    Width Height HorizontalStretch VerticalStretch {_PLACING}"""
_DECORATION = f"""Visible UserVisible Enabled {_SIZE} SkipOnInput TextColor Font Shortcut Title ToolTip
    ToolTipRepresentation {_PLACING} Hyperlink"""
_SPACING = "ChildrenAlign HorizontalSpacing VerticalSpacing HorizontalAlign VerticalAlign"
_ADDITION = f"""Visible UserVisible Enabled ToolTip ToolTipRepresentation AdditionSource Title {_PLACING} Width
    AutoMaxWidth MaxWidth HorizontalStretch"""
_FIELD_END = "ContextMenu ExtendedTooltip Events"
_GROUP_END = "ExtendedTooltip Events ChildItems"
_DATA = "View Edit MainAttribute SavedData FillCheck UseAlways Save FunctionalOptions Columns ValueType Settings"

_ORDER = {
    "Form": """Title Width Height WindowOpeningMode EnterKeyBehavior AutoSaveDataInSettings SaveDataInSettings
        SaveWindowSettings SettingsStorage AutoTitle AutoURL Group ChildrenAlign HorizontalSpacing VerticalSpacing
        HorizontalAlign VerticalAlign ChildItemsWidth AutoFillCheck Customizable Enabled CommandBarLocation
        VerticalScroll ScalingMode Scale ConversationsRepresentation MobileDeviceCommandBarContent CommandSet ShowTitle
        ShowCloseButton CollapseItemsByImportanceVariant UseForFoldersAndItems GroupList AutoTime UsePostingMode
        RepostOnWrite ReportResult DetailsData ReportFormType VariantAppearance AutoShowState CustomSettingsFolder
        ReportResultViewMode ViewModeApplicationOnSetReportResult AutoCommandBar Events ChildItems Attributes Commands
        Parameters CommandInterface BaseForm""",
    "InputField": f"""{_FIELD} {_SIZE} Wrap PasswordMode MultiLine ExtendedEdit MarkNegatives DropListButton
        ChoiceButton ChoiceButtonRepresentation ClearButton SpinButton OpenButton CreateButton Mask ListChoiceMode
        ExtendedEditMultipleValues ShowCheckBoxesInDropList AutoChoiceIncomplete QuickChoice ChoiceFoldersAndItems
        Format EditFormat AutoMarkIncomplete ChooseType IncompleteChoiceMode TypeDomainEnabled TextEdit EditTextUpdate
        MinValue MaxValue ChoiceForm ChoiceParameterLinks ChoiceParameters AvailableTypes ChoiceButtonPicture ChoiceList
        ChoiceListButton ChoiceListHeight DropListWidth TextColor BackColor BorderColor Font TypeLink
        HeightControlVariant AutoShowClearButtonMode AutoShowOpenButtonMode AutoCorrectionOnTextInput
        SpellCheckingOnTextInput SpecialTextInputMode InputHint ChoiceHistoryOnInput {_FIELD_END}""",
    "LabelField": f"""{_FIELD} {_SIZE} MarkNegatives Format Hiperlink PasswordMode Border BorderColor TextColor
        BackColor Font {_FIELD_END}""",
    "CheckBoxField": f"""{_FIELD} ThreeState CheckBoxType EditFormat ItemWidth ItemHeight ItemTitleHeight
        EqualItemsWidth TextColor BackColor BorderColor Font {_FIELD_END}""",
    "RadioButtonField": f"""{_FIELD} RadioButtonType ItemWidth ItemHeight ItemTitleHeight ColumnsCount
        EqualColumnsWidth ChoiceList Font TextColor BackColor BorderColor {_FIELD_END}""",
    "PictureField": f"""{_FIELD} {_SIZE} PictureSize Zoomable ImageScale Hyperlink NonselectedPictureText
        EnableStartDrag EnableDrag ValuesPicture TextColor BorderColor Border Font FileDragMode {_FIELD_END}""",
    "SpreadSheetDocumentField": f"""{_FIELD} CommandSet {_SIZE} ShowGrid ShowHeaders VerticalScrollBar
        HorizontalScrollBar BlackAndWhiteView Protection SelectionShowMode DrawingSelectionShowMode Output Edit
        ShowGroups EnableStartDrag EnableDrag BorderColor ViewScalingMode ShowCellNames ShowRowAndColumnNames
        {_FIELD_END}""",
    "TextDocumentField": f"{_FIELD} {_SIZE} Output TextColor BackColor BorderColor Font {_FIELD_END}",
    "FormattedDocumentField": f"{_FIELD} CommandSet {_SIZE} Output TextColor BackColor BorderColor Font {_FIELD_END}",
    "HTMLDocumentField": f"{_FIELD} {_SIZE} Output BorderColor {_FIELD_END}",
    "ProgressBarField": f"{_FIELD} {_SIZE} MinValue MaxValue Orientation Representation ShowPercent {_FIELD_END}",
    "CalendarField": f"""{_FIELD} {_SIZE} SelectionMode ShowCurrentDate Font BorderColor Border ShowMonthsPanel
        WidthInMonths HeightInMonths {_FIELD_END}""",
    "TrackBarField": f"""{_FIELD} {_SIZE} MinValue MaxValue Step LargeStep MarkingStep Orientation MarkingAppearance
        {_FIELD_END}""",
    "GraphicalSchemaField": f"{_FIELD} CommandSet {_SIZE} Output Edit BorderColor {_FIELD_END}",
    "PDFDocumentField": f"""{_FIELD} CommandSet {_SIZE} Output BorderColor ViewStatusLocation ContextMenu
        ExtendedTooltip ViewStatusAddition Events""",
    **dict.fromkeys(("ChartField", "PlannerField"), f"{_FIELD} {_SIZE} {_FIELD_END}"),
    "SearchStringAddition": f"{_ADDITION} BackColor TextColor BorderColor Font ContextMenu ExtendedTooltip",
    "SearchControlAddition": f"{_ADDITION} ContextMenu ExtendedTooltip",
    "ViewStatusAddition": f"{_ADDITION} HorizontalLocation ContextMenu ExtendedTooltip",
    "UsualGroup": f"""{_GROUP} Group {_SPACING} Behavior CollapsedRepresentationTitle Collapsed ControlRepresentation
        Representation ShowLeftMargin United ChildItemsWidth Format ShowTitle TitleDataPath BackColor
        HiddenStateTitleBackColor ThroughAlign CurrentRowUse {_GROUP_END}""",
    "Pages": f"{_GROUP} PagesRepresentation CurrentRowUse {_GROUP_END}",
    "Page": f"""{_GROUP} Picture Group {_SPACING} ChildItemsWidth Format ShowTitle TitleDataPath BackColor
        ScrollOnCompress {_GROUP_END}""",
    "ColumnGroup": f"""{_GROUP} Group ShowTitle ShowInHeader HeaderHorizontalAlign HeaderPicture FixingInTable
        {_GROUP_END}""",
    "CommandBar": f"{_GROUP} HorizontalLocation CommandSource {_GROUP_END}",
    "ButtonGroup": f"{_GROUP} CommandSource Representation {_GROUP_END}",
    "Popup": f"""{_GROUP} Picture CommandSource Representation Shape ShapeRepresentation BackColor BorderColor
        {_GROUP_END}""",
    "AutoCommandBar": "HorizontalAlign Autofill ChildItems",
    "ContextMenu": "Autofill ChildItems",
    "Table": f"""Representation Visible UserVisible TitleLocation TitleHeight CommandBarLocation Autofill Enabled
        ReadOnly SkipOnInput DefaultItem ChangeRowSet ChangeRowOrder Width AutoMaxWidth MaxWidth Height AutoMaxHeight
        MaxHeight HeightInTableRows HeightControlVariant AutoMaxRowsCount MaxRowsCount ChoiceMode MultipleChoice
        RowInputMode SelectionMode RowSelectionMode Header HeaderHeight Footer FooterHeight HorizontalScrollBar
        VerticalScrollBar HorizontalLines VerticalLines UseAlternationRowColor AutoInsertNewRow AutoAddIncomplete
        AutoMarkIncomplete SearchOnInput InitialListView InitialTreeView Output HorizontalStretch VerticalStretch
        EnableStartDrag EnableDrag FileDragMode DataPath RowPictureDataPath RowsPicture TextColor BackColor BorderColor
        Font {_TITLE} Shortcut CommandSet ToolTip ToolTipRepresentation SearchStringLocation ViewStatusLocation
        SearchControlLocation {_PLACING} RefreshRequest CurrentRowUse AutoRefresh AutoRefreshPeriod Period
        ChoiceFoldersAndItems RestoreCurrentRow TopLevelParent ShowRoot AllowRootChoice UpdateOnDataChange
        UserSettingsGroup AllowGettingCurrentRowURL RowFilter ViewMode SettingsNamedItemDetailedRepresentation
        ContextMenu AutoCommandBar ExtendedTooltip SearchStringAddition ViewStatusAddition SearchControlAddition Events
        ChildItems""",
    "Button": f"""Type Visible TitleHeight UserVisible Representation DefaultButton SkipOnInput Enabled DefaultItem
        {_SIZE} {_PLACING} Check CommandName Parameter DataPath TextColor BackColor BorderColor Font Picture Title
        ToolTipRepresentation RepresentationInContextMenu Shape ShapeRepresentation PictureLocation LocationInCommandBar
        ExtendedTooltip""",
    "LabelDecoration": f"""{_DECORATION} HorizontalAlign VerticalAlign TitleHeight BackColor BorderColor Border
        {_FIELD_END}""",
    "PictureDecoration": f"""{_DECORATION} PictureSize Zoomable ImageScale NonselectedPictureText EnableStartDrag
        EnableDrag Picture BorderColor Border FileDragMode {_FIELD_END}""",
    "ExtendedTooltip": f"{_DECORATION} HorizontalAlign VerticalAlign TitleHeight BackColor BorderColor Border Events",
    "Attribute": f"Title Type {_DATA}",
    "Column": "Title Type View Edit FillCheck FunctionalOptions",
    "Command": """Title ToolTip Use Shortcut Picture Action FunctionalOptions Representation ModifiesSavedData
        CurrentRowUse AssociatedTableElementId""",
    "Parameter": "Type KeyParameter",
}
ORDER: Mapping[str, list[str]] = {tag: names.split() for tag, names in _ORDER.items()}

FIELDS = {
    "InputField": "ПолеВвода",
    "LabelField": "ПолеНадписи",
    "CheckBoxField": "ПолеФлажка",
    "RadioButtonField": "ПолеПереключателя",
    "PictureField": "ПолеКартинки",
    "SpreadSheetDocumentField": "ПолеТабличногоДокумента",
    "TextDocumentField": "ПолеТекстовогоДокумента",
    "FormattedDocumentField": "ПолеФорматированногоДокумента",
    "HTMLDocumentField": "ПолеHTMLДокумента",
    "ProgressBarField": "ПолеИндикатора",
    "CalendarField": "ПолеКалендаря",
    "TrackBarField": "ПолеПолосыРегулирования",
    "ChartField": "ПолеДиаграммы",
    "GraphicalSchemaField": "ПолеГрафическойСхемы",
    "PDFDocumentField": "ПолеPDFДокумента",
    "PlannerField": "ПолеПланировщика",
}
ADDITIONS = {
    "SearchStringAddition": "СтрокаПоиска",
    "SearchControlAddition": "УправлениеПоиском",
    "ViewStatusAddition": "СостояниеПросмотра",
}
GROUPS = {
    "UsualGroup": "ОбычнаяГруппа",
    "Pages": "Страницы",
    "Page": "Страница",
    "ColumnGroup": "ГруппаКолонок",
    "CommandBar": "КоманднаяПанель",
    "ButtonGroup": "ГруппаКнопок",
    "Popup": "Подменю",
}
DECORATIONS = {"LabelDecoration": "Надпись", "PictureDecoration": "Картинка"}
RUSSIAN_KINDS = FIELDS | ADDITIONS | GROUPS | DECORATIONS | {"Table": "Таблица", "Button": "Кнопка", "Form": "Форма"}

# The format versions that brought properties which Designer writes unasked. An older platform cannot read them.
SINCE = {"AllowGettingCurrentRowURL": (2, 12), "ExtendedEditMultipleValues": (2, 16)}

BARS = ("AutoCommandBar", "CommandBar", "ButtonGroup", "Popup", "ContextMenu")
_ON_FORM = (*FIELDS, *ADDITIONS, *DECORATIONS, "UsualGroup", "Pages", "CommandBar", "Table", "Button")
_COLUMNS = ("InputField", "LabelField", "CheckBoxField", "PictureField", "ColumnGroup")
MAY_HOLD: Mapping[str, tuple[str, ...]] = {
    **dict.fromkeys(("Form", "UsualGroup", "Page"), _ON_FORM),
    **dict.fromkeys(("Table", "ColumnGroup"), _COLUMNS),
    **dict.fromkeys(BARS, ("Button", "ButtonGroup", "Popup", "SearchStringAddition", "SearchControlAddition")),
    "Pages": ("Page",),
}

# The items that the platform adds to another by itself, and the ending of each one's name in both scripts.
COMPANIONS = {
    "ContextMenu": ("КонтекстноеМеню", "ContextMenu"),
    "AutoCommandBar": ("КоманднаяПанель", "CommandBar"),
    "ExtendedTooltip": ("РасширеннаяПодсказка", "ExtendedTooltip"),
    "SearchStringAddition": ("СтрокаПоиска", "SearchString"),
    "ViewStatusAddition": ("СостояниеПросмотра", "ViewStatus"),
    "SearchControlAddition": ("УправлениеПоиском", "SearchControl"),
}
ADDITION_TYPES = {
    "SearchStringAddition": "SearchStringRepresentation",
    "ViewStatusAddition": "ViewStatusRepresentation",
    "SearchControlAddition": "SearchControl",
}

SECTIONS = ("AutoCommandBar", "Events", "ChildItems", "Attributes", "Commands", "Parameters", "CommandInterface")
SECTIONS_WITHOUT_ITEMS = ("Attributes", "Commands", "Parameters", "CommandInterface", "BaseForm")
FIRST_EXTENSION_ID = 1_000_000
