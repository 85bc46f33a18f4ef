"""The commands that the platform gives forms, tables and objects, with their Russian names."""

_NAMES = """Write:Записать WriteAndClose:ЗаписатьИЗакрыть Post:Провести PostAndClose:ПровестиИЗакрыть Close:Закрыть
    UndoPosting:ОтменаПроведения Reread:Перечитать Help:Справка Cancel:Отмена OK:ОК Yes:Да No:Нет Create:Создать
    CreateFolder:СоздатьГруппу Copy:Скопировать Change:Изменить Delete:Удалить SetDeletionMark:УстановитьПометкуУдаления
    Add:Добавить MoveUp:ПереместитьВверх MoveDown:ПереместитьВниз Refresh:Обновить Find:Найти Choose:Выбрать
    CancelSearch:ОтменитьПоиск OutputList:ВывестиСписок ListSettings:НастроитьСписок CustomizeForm:ИзменитьФорму
    ShowInList:ПоказатьВСписке SortListAsc:СортироватьПоВозрастанию SortListDesc:СортироватьПоУбыванию Print:Печать
    CheckAll:УстановитьФлажки UncheckAll:СнятьФлажки SelectAll:ВыделитьВсе EndEdit:ЗакончитьРедактирование
    Generate:Сформировать OpenList:ОткрытьСписок CreateBasedOn:СоздатьНаОсновании Open:Открыть Save:Сохранить
    SetDateInterval:УстановитьПериод CopyToClipboard:Копировать MoveItem:ПереместитьВГруппу"""

STANDARD_COMMANDS = {pair.partition(":")[0]: pair.partition(":")[2] for pair in _NAMES.split()}

COMMANDS_OF_ANY_FORM = ("Close", "Help", "CustomizeForm")
COMMANDS_OF_WRITTEN_FORM = ("Write", "WriteAndClose", "Post", "PostAndClose", "Reread")
COMMANDS_OF_TABLE = ("Add", "Copy", "Change", "Delete", "MoveUp", "MoveDown")
