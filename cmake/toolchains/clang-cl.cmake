# Clang posing as MSVC, with Wine's headers and C runtime in place of Microsoft's. It builds the
# code that MSVC gets: its intrinsics, and vectors without the GNU extensions. Tests run under Wine.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)

# The LLVM tools have plain names only in Clang's own folder.
find_program(clang clang REQUIRED)
file(REAL_PATH ${clang} clang)
cmake_path(GET clang PARENT_PATH tools)
# Clang takes its mode from its name.
file(CREATE_LINK ${clang} ${CMAKE_BINARY_DIR}/clang-cl SYMBOLIC)
set(CMAKE_C_COMPILER ${CMAKE_BINARY_DIR}/clang-cl)
set(CMAKE_LINKER ${tools}/lld-link)
set(CMAKE_AR ${tools}/llvm-lib)
set(CMAKE_RC_COMPILER ${tools}/llvm-rc)

set(headers /usr/include/wine/wine)
set(libraries /usr/lib/x86_64-linux-gnu/wine/x86_64-windows)
set(CMAKE_C_FLAGS_INIT "/Zl /GS- /D_UCRT /imsvc${headers}/msvcrt /imsvc${headers}/windows")
set(CMAKE_EXE_LINKER_FLAGS_INIT "/manifest:no /nodefaultlib /libpath:${libraries} \
libucrtbase.a libwinecrt0.a libkernel32.a libntdll.a")
set(CMAKE_C_STANDARD_LIBRARIES "" CACHE STRING "Microsoft's are not here")
set(CMAKE_TRY_COMPILE_CONFIGURATION Release)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
