"""Masking by place and by value. ``§`` stands for the password, which nothing has made known."""

import base64
import json
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_profile.host import secrets
from agent_profile.host.secrets import MASK, mask

PLACES = [
    'Connect=Srvr="app";Ref="erp";Usr="Админ";Pwd="§";',
    "Connect=File='C:\\base';Usr='Админ';Pwd='§';",
    "Srvr=app;Ref=erp;Usr=admin;Pwd=§;Locale=ru",
    "srvr=app; usr=admin; pwd=§",
    "DBMS=PostgreSQL;DBUID=postgres;DBPwd=§;SPwd=§;",
    "Server=db;User Id=sa;Password=§;Encrypt=no",
    'Строка = "Srvr=""app"";Usr=""Админ"";Pwd=""§"";";',
    'Строка = "Srvr=app;Pwd=§";',
    '<point ib="File=&quot;C:\\base&quot;;Usr=&quot;web&quot;;Pwd=&quot;§&quot;;">',
    '{"ibconnection": "Usr=\\"a\\";Pwd=\\"§\\";"}',
    '1cv8.exe DESIGNER /F "C:\\base" /N Админ /P § /DumpIB a.dt',
    "1cv8 ENTERPRISE /Sapp\\erp /NАдмин /P§ /UC§",
    '"%V8%" /S app\\erp /N"Админ" /P"§"',
    "%V8% /NАдмин /P§",
    "1cv8 DESIGNER ^\r\n  /P§ ^\r\n  /UpdateDBCfg",
    "/ConfigurationRepositoryN dev /ConfigurationRepositoryP §",
    '["/N", "Админ", "/P", "§"]',
    "AdditionalParameters=/P§",
    "vrunner init-dev --db-user admin --db-pwd § --v8version 8.3",
    'vrunner loadrepo --storage-pwd "§"',
    "ibcmd infobase create --db-pwd=§ --password=§",
    '{"default": {"--db-user": "admin", "--db-pwd": "§", "--v8version": "8.3"}}',
    '  "--storage-pwd" : "§",',
    '["--db-pwd", "§"]',
    '{"password":"§","Пароль":"§"}',
    "\turl = https://ivan:§@git.example.test/erp.git",
    "postgres://:§@db:5432/erp",
    "IB_PASSWORD=§",
    "#IB_PASSWORD=§\nIB_USER=a",
    "# IB_PASSWORD = §",
    "./old.txt:3:#REPOSITORY_PASSWORD=§",
    "+DB_PWD=§  # прежний",
    "rem set PASSWORD=§\r\n",
    'set "IB_PASSWORD=§"',
    "$env:IB_PASSWORD = '§'",
    "PGPASSWORD=§ psql -h db",
    "      POSTGRES_PASSWORD: §",
    "      - POSTGRES_PASSWORD=§",
    "[base]\npassword = §\nuser = a",
    "db.password=§",
    "https://example.test/login?user=a&password=§&next=1",
    "<Password>§</Password>",
    '<user name="a" password="§"/>',
    'Параметры.Пароль = "§";',
    'Параметры.Вставить("Пароль", "§");',
    'Новый HTTPСоединение("example.test", 443, "admin", "§");',
    "И в поле с именем 'Пароль' я ввожу текст \"§\"",
    '<add key="Password" value="§"/>',
    "sqlcmd -S db -U sa -P §",
    "Usr = admin; Pwd = §;",
    "/N admin /P §",
    "designer /f base /nadmin /p§",
    "curl -s -u admin:§ http://example.test",
]
CODE = [
    "Пароль = Параметры.Пароль;",
    "Пароль=Параметры.Пароль;",
    "Password = Parameters.Password;",
    "Password=Settings.Value;",
    'Пароль = "";',
    "Password = UserPassword",
    'Новый HTTPСоединение(Сервер, Порт, "", "", Прокси)',
    'Тело = "{""password"": """ + Пароль + """}";',
    'Если Пароль = "" Или Имя = "Админ" Тогда',
    'ПарольЗаголовок = "Введите пароль";',
    "\t|\tПользователи.Пароль = &Пароль",
    "\t|\tUsers.Password = &Password",
    "Функция Войти(Имя, Пароль = Неопределено)",
    "Function Login(Name, Password = Undefined)",
    "<PasswordMode>false</PasswordMode>",
    "<Name>Password</Name><Password/>",
    '<Attribute name="Password" id="3">',
    'Строка = "Usr=" + Имя + ";Pwd=" + Пароль + ";";',
    'Строка = "Usr="+Имя+";Pwd="+Пароль+";";',
    'Строка = "Pwd=""" + Пароль + """;";',
    'Строка = " /N""" + Имя + """ /P""" + Пароль + """";',
    "СтрШаблон(\"Usr='%1';Pwd='%2';\", Имя, Пароль)",
    'СтрШаблон("DESIGNER /N""%1"" /P""%2"" /UC%3", Имя, Пароль, Код)',
    'Srvr="app";Pwd="";Usr="a";',
    'Данные.Вставить("password", Пароль);',
    'Имя В ("login", "password", "email")',
    'Путь = Каталог + "/Pictures";',
    "cp -r /Pictures /Projects/2024 .",
    "1cv8 DESIGNER /F /Projects/base /Proxy -PSrv proxy /Out /Public/log.txt",
    "set /P answer=Continue?",
    "msbuild /p:Configuration=Release",
    "<схема>://<логин>:<пароль>@<хост>:<порт>",
    "http://localhost:8080/base?mail=a@example.test",
    "ssh://git@example.test:22/erp.git",
    "IB_PASSWORD=\nIB_USER=Админ",
    "IB_PASSWORD=${IB_PASSWORD}",
    "vrunner --db-pwd %DB_PWD% --db-user a",
    "vrunner --db-pwd --db-user a",
    '"--db-pwd": "",',
    "PWD=/home/ivan/erp",
    "connect(user=user, password=password)",
    "    password: str",
    "    token = tokens[position]",
    "Пароль: хранится в безопасном хранилище",
]


@pytest.mark.parametrize("password", ["123", "ab", "Qw3rty!9", "Секрет7"])
@pytest.mark.parametrize("place", PLACES)
def test_a_password_is_masked_by_its_place(place, password):
    assert mask(place.replace("§", password)) == place.replace("§", MASK)


@pytest.mark.parametrize(
    "text",
    [
        "/P123",
        "/PQwerty1",
        "#ib_password=supersecret",
        'IB_PASSWORD="не закрыта',
        "1cv8 /N a /P a/b.com",
        "IB_PASSWORD=два слова",
        "IB_PASSWORD=a;b\"c'd\\n$%",
        'Pwd="a ""b"" c";',
        "Usr=a;Pwd=два слова;",
        '"--db-pwd": 12345',
        "https://ivan:p@ss@example.test",
        "https://0123456789abcdef0123@example.test",
        "aws_secret_access_key = wJalrXUt9FEMI/K7MDENG",
        "Authorization: Basic YTox",
    ],
)
def test_an_odd_password_is_masked_whole(text):
    before, _, after = mask(text).partition(MASK)
    assert before[-1] in '=" :/P'
    assert after in ("", '";', ";", "@example.test")
    assert before != text


@pytest.mark.parametrize("code", CODE)
def test_ordinary_code_is_left_alone(code):
    assert mask(code) == code


@pytest.mark.parametrize("lead", ["", "a", "ab", "x" * 50])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1251", "utf-16-le"])
@pytest.mark.parametrize("encode", [base64.b64encode, base64.encodebytes])
def test_a_known_password_is_masked_in_base64(lead, encoding, encode):
    secrets.remember("Тайна-2024")
    encoded = encode(f"{lead}Тайна-2024\n".encode(encoding)).decode()
    assert MASK in mask(encoded)
    assert mask(other := encode(f"{lead}Тропа-2024".encode(encoding)).decode()) == other


def test_a_known_password_is_masked_when_escaped():
    secrets.remember(password := 'Тай&на"1')
    for written in (quote(password), json.dumps(password)[1:-1], "Тай&amp;на&quot;1", 'Тай&на""1'):
        assert mask(f"({written})") == f"({MASK})"


def test_a_private_key_keeps_its_lines():
    key = "-----BEGIN RSA PRIVATE KEY-----\nMIIEow\nAAAA\n-----END RSA PRIVATE KEY-----"
    assert mask(f"a\n{key}\nb") == "\n".join(["a", *[MASK] * 4, "b"])


@given(st.lists(st.sampled_from([*PLACES, *CODE])))
def test_masking_twice_changes_nothing_and_lines_do_not_affect_each_other(lines):
    lines = [line.replace("§", "Qw3rty") for line in lines]
    masked = mask("\n".join(lines))
    assert masked == "\n".join(map(mask, lines))
    assert mask(masked) == masked


@pytest.mark.parametrize(
    "line",
    [
        "rem /P{} /NАдмин",
        "set ARGS=/Nadm /P{}",
        '"/NAdmin",\n  "/P{}",',
        "- /NAdmin\n- /P{}",
        "1cv8 DESIGNER /N a /P{}.ru",
        "1cv8 DESIGNER /N a /P{}/1",
        "/Pдом{}",
        "SET PASS={}",
        "ibcmd infobase config apply -u Админ -P {}",
        "vrunner run --uccode {}",
        'ws="http://host/base";wsn=a;wsp={};',
        'ConvertTo-SecureString "{}" -AsPlainText',
    ],
)
def test_a_password_of_plain_letters_is_masked_by_what_stands_near_it(line):
    assert "zqx" not in secrets.mask(line.format("zqx"))


def test_a_namespace_named_like_a_password_stays():
    line = '<definitions xmlns:wsp="http://schemas.xmlsoap.org/ws/2004/09/policy">'
    assert secrets.mask(line) == line
