"""Command lines through the pure gate. Nothing here is run."""

from dataclasses import replace
from pathlib import Path, PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_profile.core.effects import Effects
from agent_profile.core.gate import APPROVAL_LEVELS, Action, Policy, judge
from agent_profile.core.shell_rules import typed_rule

ROOT = Path("/проект")
DEFAULT = Policy(ROOT, Path("/profile"), "build")
WINDOWS = replace(DEFAULT, root=PureWindowsPath("C:/Работа/Проект"))


def verdict(line, dialect="bash", rules=(), **changes):
    policy = DEFAULT if dialect == "bash" else WINDOWS
    policy = replace(policy, shell_rules=tuple(typed_rule(rule, dialect) for rule in rules), **changes)
    return judge(Effects(shell=line, dialect=dialect), policy)


def cases(**lines):
    return [(dialect, line.replace("⏎", "\n")) for dialect in lines for line in lines[dialect].strip().split("\n")]


READING = cases(
    bash=r"""
git status --short --untracked-files=all
git --no-pager log --oneline -5 --format='%h %s' && git diff HEAD~1 -- "src/Общий модуль.bsl"
git show HEAD^:src/a.bsl | head -n 20; git branch -a; git stash list; git show stash@{0}
ls -la src/*.xml 2>/dev/null || echo "нет файлов"
cd /проект && git status
cd src && grep -rn "/api/v1$" . | sort | uniq -c
find . -name '*.bsl' -not -path './.git/*' | wc -l
sed -n '10,20p' a.bsl⏎cat /проект/b.bsl # и всё
grep -rn "git reset --hard\|ibcmd" docs 2>&1
""",
    powershell=r"""
git diff -- src\Модуль.bsl; git log --format=%H -n 5
Get-ChildItem -Recurse -Filter *.bsl | Measure-Object
GET-CONTENT 'c:\работа\проект\src\а б.bsl' -TotalCount 5 | Select-String "Процедура" 2>$null
""",
    cmd=r"""
dir /s /b src\*.bsl & type "src\а б.bsl" | find /c "x" 2>nul
git.exe status && findstr /n Процедура a.bsl
""",
)
NOT_ONLY_READING = cases(
    bash=r"""
ls > a
ls; rm a
ls⏎rm a
ls⏎\⏎rm a
ls & rm a
ls | tee a
echo a#b; rm a
echo a\ #; rm a
echo a\\ #'⏎rm a⏎#'
echo "\"" ; rm a ; echo "\""
echo $'\''; rm a; echo '
cat $(x)
cat "`x`"
cat <(x)
cat $HOME/a
cat ~/a
cat /etc/passwd
cat /проект-2/a
cat /проект/../a
cat src/../../a
cat .""./a
cat {..,.}/a
cat .?/a
cat < /etc/passwd
cat 'a
cd .. && ls
cd && ls
cd sub && git status
grep -f/etc/passwd a
grep --file=/etc/passwd a
grep -e x /etc/passwd
grep -R x .
grep pwd env.json | cut -d: -f2
grep -o '"[^"]*",' env.json
find / -name x
find . -delete
find . '-exec' x
sort -ro a b
sort --out=a b
uniq a b
sed -i s/a/b/ a
sed -n '1p;w a' b
sed -n 1p a -i
rg --pre=x y
git diff --output=a
git diff --no-index a b
git diff a /etc/passwd
git -c core.pager=x log
git -C /other log
git branch -D x
git branch new
git grep -Ox y
PAGER=x git log
./ls
for f in *; do cat $f; done
""",
    powershell=r"""
Get-Content a > b
Get-Content a; Remove-Item a
Get-Content (Remove-Item a)
Get-Content "$(Remove-Item a)"
Get-Content $env:USERPROFILE\a
Get-Content ~\a
Get-Content ..\a
Get-Content a,D:\b
Get-Content -Path:D:\b
Get-Content \\server\share\a
Get-Content /Windows
Get-Content "a"..\..\b
Get-Content @splat
Get-ChildItem Env:
Get-ChildItem HKLM:\Software
ls | Where-Object { Remove-Item $_ }
ls | Select-Object @{e={rm a}}
echo 'a’; rm a; echo ‘b'
echo "a"#'⏎rm a⏎#'
git log '" --output=a "'
git log --% %PATH%
git diff –-output=a
.\git.exe status
""",
    cmd=r"""
type a > b
dir & del a
echo 'a & del a'
echo ^" & del a & echo "
type %USERPROFILE%\a
type a,D:\b
type \Windows\a
findstr /g:list x
(del a)
""",
    unknown="ls",
)
DISCARDING = cases(
    bash=r"""
git reset --hard && git clean -fd
git -C src reset -q --har HEAD~1
git checkout -- .
git checkout HEAD src
git checkout -f main
git checkout HEAD $(git ls-files -m)
git restore a.bsl
git restore -SW a.bsl
git switch --discard-changes main
git stash drop
git rm -rf src
git merge --abort
/usr/bin/git "clean" -xdf
g\it re''set --hard
sudo -u me env A=1 git reset --hard
bash -c 'cd src; git checkout .'
echo "$(git reset --hard)"
echo 'git reset --hard' | sh
if true; then git clean -f; fi
git ls-files -m | xargs git checkout
git -c alias.x='reset --hard' x
git submodule foreach git reset --hard
python -c "import os; os.system('git reset --hard')"
""",
    powershell=r"""
& "C:\Program Files\Git\cmd\GIT.EXE" checkout -- .
if ($true) { git reset --hard }
Start-Process git -ArgumentList 'reset','--hard'
cmd /c "git clean -fd"
""",
    cmd=r"""
@git reset --hard
if exist a (g^it clean -fd)
""",
)
STARTING_THE_PLATFORM = cases(
    bash=r"""
/opt/1cv8/x86_64/8.3.25.1/1cv8 DESIGNER /F base /LoadConfigFromFiles src /UpdateDBCfg
xvfb-run 1cv8c ENTERPRISE /S srv/base
ls && ibcmd infobase config apply
sh -c "vrunner updatedb"
"$V8" DESIGNER /Fbase
runner update-dev --ibconnection /Fbase
""",
    powershell=r"""
& 'C:\Program Files\1cv8\8.3.25.1\bin\1CV8.EXE' DESIGNER /F"C:\b"
Start-Process -FilePath "C:\Program Files\1cv8\common\1cestart.exe"
(New-Object -ComObject V83.COMConnector).Connect($base)
""",
    cmd=r"""
start /wait "" "%ProgramFiles%\1cv8\bin\1cv8c.exe" /IBName x
call vrunner.bat init-dev
""",
)


@pytest.mark.parametrize(("dialect", "line"), READING)
def test_reading_inside_the_project_asks_nothing(dialect, line):
    assert verdict(line, dialect, production_base=True).action is Action.ALLOW


@pytest.mark.parametrize(("dialect", "line"), NOT_ONLY_READING)
def test_anything_else_asks_by_default(dialect, line):
    assert verdict(line, dialect).action is Action.ASK


@pytest.mark.parametrize(("dialect", "line"), DISCARDING)
def test_discarding_work_asks_every_time_at_every_level(dialect, line):
    for level in APPROVAL_LEVELS:
        found = verdict(line, dialect, ["git *", "sudo *", "bash *"], approval=level)
        assert (found.action, found.repeatable, found.rules) == (Action.ASK, False, ())


@pytest.mark.parametrize(("dialect", "line"), STARTING_THE_PLATFORM)
def test_the_platform_is_refused_on_a_production_base(dialect, line):
    for level in APPROVAL_LEVELS:
        assert verdict(line, dialect, ["sh *"], approval=level, production_base=True).action is Action.DENY
    assert verdict(line, dialect, approval="off").action is Action.ALLOW


@pytest.mark.parametrize(
    "line",
    [
        "git commit -m 'git reset --hard после 1cv8 DESIGNER'",
        "git checkout -b fix origin/main && git checkout main",
        "git reset HEAD~1; git restore --staged a; git clean -nd; git stash",
        "ls /opt/1cv8 > versions.txt; which ibcmd; mkdir -p build/1cv8",
        "du -sh /opt/1cv8; test -d /opt/1cv8",
        "if test -f $x; then git checkout main; fi",
        "for f in *.bsl; do wc -l $f; done; rm -rf build",
    ],
)
def test_off_lets_a_script_run(line):
    assert verdict(line, approval="off", production_base=True).action is Action.ALLOW


@pytest.mark.parametrize(
    ("line", "runs"),
    [
        ("git commit", True),
        ("git status && git commit -m 'а; б' | tail -1", True),
        ("git commit-tree x", False),
        ("git commit -m x; touch a", False),
        ("git commit -m $(touch a)", False),
        ("git commit -m x > a", False),
        ("git commit -F ~/a", False),
        ("GIT_EDITOR=x git commit", False),
        ("git commit -F .git/config", False),
        ("cd .PI && git commit a", False),
        ("git commit .gitignore", True),
        ("make", True),
        ("make clean", False),
    ],
)
def test_a_rule_covers_its_own_part_only(line, runs):
    assert (verdict(line, rules=["git commit *", "make"]).action is Action.ALLOW) is runs


def test_rules_do_not_loosen_the_stricter_levels():
    found = verdict("make", rules=["make"], approval="safe")
    assert (found.action, found.rules) == (Action.ASK, ())


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("git add . && git status && git commit -m 'fix: а'", ["git add *", "git commit *"]),
        ("npm run lint -- --fix", ["npm run lint *"]),
        ("python -c 'print(1)'", ["python -c 'print(1)'"]),
        ("sudo make install", ["sudo make install"]),
        ("cat /etc/hosts", ["cat /etc/hosts"]),
        ("make > log", []),
        ("git push", []),
    ],
)
def test_the_rule_that_is_offered(line, offered):
    assert list(map(str, verdict(line).rules)) == offered


PIECES = ["ls", "git", "cat", "cd", "rm", "a", "-r", "..", "--", " ", " ", *"'\"\\`$(){};|&<>#*\n^%=,“"]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), st.sampled_from(["bash", "powershell", "cmd"]))
def test_any_line_is_judged_and_the_offered_rules_let_it_run(line, dialect):
    found = verdict(line or " ", dialect)
    if found.rules:
        policy = replace(DEFAULT if dialect == "bash" else WINDOWS, shell_rules=found.rules)
        assert judge(Effects(shell=line, dialect=dialect), policy).action is Action.ALLOW
