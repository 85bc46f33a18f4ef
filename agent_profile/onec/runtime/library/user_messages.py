"""``Сообщить`` and ``СообщениеПользователю``. Both add to the messages of the run."""

from copy import copy

from agent_profile.onec.runtime.conversion import to_string
from agent_profile.onec.runtime.global_context import function
from agent_profile.onec.runtime.library.arrays import FixedArray
from agent_profile.onec.runtime.library.uuids import EMPTY_UUID
from agent_profile.onec.runtime.objects import PlatformObject, constructor, method, stored
from agent_profile.onec.runtime.session import Session, current_session
from agent_profile.onec.runtime.values import Value


class UserMessage(PlatformObject, name="СообщениеПользователю", title="Сообщение пользователю"):
    text = stored("Текст", "")
    field = stored("Поле", "")
    data_path = stored("ПутьКДанным", "")
    data_key = stored("КлючДанных", None)
    target = stored("ИдентификаторНазначения", EMPTY_UUID)

    @constructor
    def __init__(self) -> None:
        pass

    @method("УстановитьДанные")
    def set_data(self, subject: Value) -> None:
        if isinstance(subject, PlatformObject) and subject.has_property("ссылка"):
            self.data_key = subject.get_property("ссылка", "Ссылка")

    @method("Сообщить")
    def send(self) -> None:
        session = current_session()
        session.tell(self.text)
        session.state(_Unread).append(copy(self))


class _Unread(list[UserMessage]):
    def __init__(self, session: Session) -> None:
        super().__init__()


@function("Сообщить")
def tell(text: Value, status: Value = None) -> None:
    message = UserMessage()
    message.text = to_string(text)
    message.send()


@function("ПолучитьСообщенияПользователю")
def take_messages(removes: Value = False) -> FixedArray:
    unread = current_session().state(_Unread)
    messages = FixedArray(unread)
    if removes:
        unread.clear()
    return messages
