@echo off
rem Runs pi-1c from this clone, with state\ as its profile.
setlocal
call "%~dp0environment.cmd" || exit /b 2
if not defined PI_1C_HOME set "PI_1C_HOME=%~dp0..\state"
rem cmd cuts the arguments at a line break. Its own command line still has them whole.
setlocal EnableDelayedExpansion
set "PI_1C_COMMAND_LINE=!CMDCMDLINE!"
setlocal DisableDelayedExpansion
"%~dp0..\.venv\Scripts\python.exe" -P -m agent_profile %*
