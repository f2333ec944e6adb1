@echo off
rem Double-click this on Windows. It sets Gambeson up in this folder the first time, and then opens the page.
setlocal
cd /d "%~dp0"
set "PATH=%PATH%;%USERPROFILE%\.local\bin"
set "problem=Unzip the whole download first, and start this file from the folder that it makes."
if not exist pyproject.toml goto fail
rem The copy is written last, so that a setup that was cut short is done again.
fc /b pyproject.toml .program\installed-from.toml >nul 2>&1 && goto run

echo Setting Gambeson up. This needs the internet, and takes a few minutes.
if exist .program rmdir /s /q .program
set "problem=Gambeson could not be set up. Check your internet connection, and start again."
where uv >nul 2>&1 && goto with_uv
for %%p in (py python) do (
    %%p -c "import ensurepip, sys; sys.exit(sys.version_info < (3, 11))" >nul 2>&1 && set "python=%%p" && goto with_python
)
choice /m "Gambeson needs Python. May I install uv, a free tool from astral.sh that brings it"
if errorlevel 2 set "problem=Nothing was installed. Install Python 3.11 or later, and start again." & goto fail
powershell -ExecutionPolicy ByPass -c "irm https://astral.sh/uv/install.ps1 | iex" || goto fail

:with_uv
uv venv --python 3.13 .program || goto fail
uv pip install --python .program\Scripts\python.exe -e . || goto fail
goto installed

:with_python
%python% -m venv .program || goto fail
.program\Scripts\python.exe -m pip install -e . || goto fail

:installed
copy /b pyproject.toml .program\installed-from.toml >nul

:run
echo Starting Gambeson. Keep this window open while you use it.
set "PYTHONPATH=src"
set "problem=Gambeson has stopped. The lines above say why."
.program\Scripts\python.exe -m gambeson serve %* && exit /b 0

:fail
echo.
echo %problem%
pause
exit /b 1
