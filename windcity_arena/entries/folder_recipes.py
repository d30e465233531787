"""How a folder of sources is built: as its CMakeLists.txt or Makefile says, or else as people do by hand."""

import os
import posixpath
import re
from pathlib import Path

from windcity_arena.base import InputError, entry_files, quote
from windcity_arena.building import (
    JAVA,
    JAVAC,
    Command,
    JavaFile,
    Recipe,
    as_arguments,
    build_file_recipe,
    compile_command,
    has_tool,
    only_one,
)
from windcity_arena.entries.hand_in import Files, folders_above, is_test, stem, suffix
from windcity_arena.entries.sources import C_SOURCES, TYPESCRIPT, Sources, language_of

NATIVE = ("c", "rust", "go")
RESOURCE_FOLDERS = ("src/main/resources", "src/resources", "resources", "res")
_COLLECTOR = re.compile(r"-XX:\+Use\w+GC")
_OWN_TSC = "node_modules/typescript/lib/tsc.js"
# Each script is written beside its source, in the kind of module that Node will take it for.
_TSC_OPTIONS = (
    "--target es2022 --module nodenext --moduleResolution nodenext --esModuleInterop --skipLibCheck"
)
_OVER_TSCONFIG = "-p . --outDir null --rootDir null --noEmit false --noEmitOnError false --allowJs false"


def folder_recipe(folder: Path, label: str, main: str | None = None, flags: Command = ()) -> Recipe | None:
    """None if the folder holds no program. `flags` are for the compiler, or for `java` or `node`."""
    files = entry_files(folder)
    sources = Sources(files, label)
    mains = [main] if main else sources.bots()
    if mains and language_of(mains[0]) in NATIVE and (recipe := build_file_recipe(files)):
        if flags:
            raise InputError(
                f"{label}: `flags` do not reach `{recipe.build[0][0]}`. Put them in its own file."
            )
        return recipe
    if not mains:
        return None
    main = only_one(mains, "file to start from", label)
    names = sources.of(main)
    match language_of(main):
        case "java":
            return _java(main, names, files, label, flags)
        case "js" if suffix(main) in TYPESCRIPT:
            return _typescript(main, names, files, label, flags)
        case "js":
            return Recipe((), ("node", *flags, f"./{main}"))
        case "go":
            return _native(compile_command(".go", _go_package(main, names, sources, label), flags))
        case "rust":
            return _native(compile_command(".rs", [main], flags))
    return _c(names, sources, flags)


def _native(*build: Command) -> Recipe:
    return Recipe(build, ("./bot.out",))


def _c(names: list[str], sources: Sources, flags: Command) -> Recipe:
    includes = [include for name in names for include in sources.includes(name)]
    included = {include.file for include in includes}
    compiled = [name for name in names if suffix(name) in C_SOURCES and name not in included]
    options = ["-Iinclude"] if any(name.startswith("include/") for name in names) else []
    for _, folder, is_quoted in includes:
        if folder and posixpath.basename(folder) == "include":
            options.append(f"-I{folder}")
        elif folder:  # not `-I`, with which a file of the entry could hide one of the system's headers
            options.append(f"-iquote./{folder}" if is_quoted else f"-idirafter./{folder}")
    options = list(dict.fromkeys(options))
    in_c = [name for name in compiled if suffix(name) == ".c"]
    in_cpp = [name for name in compiled if suffix(name) != ".c"]
    if not (in_c and in_cpp):
        return _native(compile_command(".cpp" if in_cpp else ".c", compiled, (*options, *flags)))
    shared = [flag for flag in flags if flag.startswith(("-D", "-I", "-O", "-m"))]
    c_part = ("cc", "-O2", "-r", "-nostdlib", "-o", "c-part.o", *options, *shared, *as_arguments(in_c))
    return _native(c_part, compile_command(".cpp", [*in_cpp, "c-part.o"], (*options, *flags)))


def _go_package(main: str, names: list[str], sources: Sources, label: str) -> list[str]:
    own = [name for name in names if posixpath.dirname(name) == posixpath.dirname(main)]
    others = {posixpath.basename(posixpath.dirname(name)) for name in names if name not in own}
    for path in re.findall(r'"([\w.-]{1,100}(?:/[\w.-]{1,100}){1,10})"', "\n".join(map(sources.text, own))):
        if (package := posixpath.basename(path)) in others:
            raise InputError(
                f"{label}: it imports its own package {quote(path)}, and has no go.mod. Run "
                f"`go mod init bot` in the folder of {posixpath.basename(main)}, import the package as "
                f'"bot/{package}", and hand in go.mod too.'
            )
    return own


def _java(main: str, names: list[str], files: Files, label: str, flags: Command) -> Recipe:
    main_class = only_one(
        JavaFile(files[main]).main_classes, "class with a `main` method", f"{label}: {main}"
    )
    jars = as_arguments([name for name in files if is_library_jar(name)])
    resources = [
        folder for folder in RESOURCE_FOLDERS if any(name.startswith(f"{folder}/") for name in files)
    ]
    above = folders_above(main)
    source_root = above[min(main_class.count("."), len(above) - 1)]  # an IDE copies the data that lies there
    class_path = os.pathsep.join(dict.fromkeys(["classes", *resources, source_root or ".", *jars]))
    compiled = as_arguments([name for name in names if stem(name) != "module-info"])
    libraries = ("-cp", os.pathsep.join(jars)) if jars else ()
    # With this flag, the JVM need not set up string joining in each game.
    javac = (*JAVAC, "-XDstringConcat=inline", *libraries, *compiled)
    has_collector = any(map(_COLLECTOR.fullmatch, flags))  # Java refuses two garbage collectors
    java = [word for word in JAVA if not (has_collector and _COLLECTOR.fullmatch(word))]
    return Recipe((javac,), (*java, *flags, "-cp", class_path, main_class))


def is_library_jar(name: str) -> bool:
    return suffix(name) == ".jar" and not name.endswith(("-wrapper.jar", "-sources.jar", "-javadoc.jar"))


def _typescript(main: str, names: list[str], files: Files, label: str, flags: Command) -> Recipe:
    if _OWN_TSC not in files and not has_tool("tsc"):
        raise InputError(
            f"{label}: {main} is TypeScript, and this machine has no `tsc` to compile it. Run `npx tsc`, and "
            "hand in the JavaScript that it writes, such as dist/, with the rest."
        )
    script = "./" + re.sub("ts$", "js", main, flags=re.IGNORECASE)
    tsc = f"node {_OWN_TSC}" if _OWN_TSC in files else "tsc"
    typed = [f"./{name}" for name in names if suffix(name) in TYPESCRIPT and not is_test(name)]
    inputs = _OVER_TSCONFIG.split() if "tsconfig.json" in files else typed or [f"./{main}"]
    # Type errors stop nothing, since the types of Node and of libraries are seldom handed in.
    build = ("sh", "-c", f'{tsc} {_TSC_OPTIONS} "$@"; test -f "$0"', script, *inputs)
    return Recipe((build,), ("node", *flags, script))
