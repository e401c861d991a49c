@echo off
rem run.cmd [FLAGS]   build, and serve; FLAGS go to computer-chess
setlocal
set "PATH=%PATH%;%USERPROFILE%\.cargo\bin"
if not defined CARGO_TARGET_DIR set "CARGO_TARGET_DIR=%~dp0target"

call rustup target add wasm32-unknown-unknown
if errorlevel 1 (
  echo Rust is missing. Install it from https://rustup.rs, with the Visual Studio build tools that it offers. 1>&2
  exit /b 1
)
call cargo build --release --locked --manifest-path "%~dp0Cargo.toml"
if errorlevel 1 exit /b 1
"%CARGO_TARGET_DIR%\release\computer-chess.exe" %*
