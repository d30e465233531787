"""Projects in other languages, as a class hands them in. Each fails to build or crashes if it is misread."""

import base64
from typing import NamedTuple

from windcity_arena.lab.languages import TINY_BOTS
from windcity_arena.starters import starter_files


class Project(NamedTuple):
    tool: str
    main: str
    files: dict


def tiny(name, top="", start=""):
    """A tiny bot with `top` before its code, and `start` as the first statement of its `main`."""
    text = (TINY_BOTS / name).read_text()
    opening = text.index("{", text.index(" main(")) + 1
    return f"{top}\n{text[:opening]} {start}{text[opening:]}"


def starter(language, *left_out, under=""):
    files = starter_files(language, "gale")
    return {under + name: data.decode() for name, data in files.items() if name not in left_out}


def edited(files, name, old, new):
    assert old in files[name]
    return files | {name: files[name].replace(old, new, 1)}


def java_with(statement, files, name="Bot.java"):
    return edited(files, name, "new Bot().play();", f"{statement} new Bot().play();")


SEVEN = "if (seven() != 7) return 1;"
CMAKE = "cmake_minimum_required(VERSION 3.12)\nproject(gale C)\n"
CMAKES_PROBE = {"CMakeFiles/3.25.1/CompilerIdC/CMakeCCompilerId.c": "int main(void) { return 0; }"}
STALE_PROGRAM = b"\xcf\xfa\xed\xfe built on a Mac"
HELPER_MAIN = (
    "class Util { static int twice(int x) { return 2 * x; } public static void main(String[] a) {} }"
)
# The class `u.Twice`, with `public static int of(int x)`, as `javac --release 8` writes it.
TWICE = base64.b64decode(
    "yv66vgAAADQADAoAAgADBwAEDAAFAAYBABBqYXZhL2xhbmcvT2JqZWN0AQAGPGluaXQ+AQADKClWBwAIAQAHdS9Ud2ljZQEABENv"
    "ZGUBAAJvZgEABChJKUkAIQAHAAIAAAAAAAIAAQAFAAYAAQAJAAAAEQABAAEAAAAFKrcAAbEAAAAAAAkACgALAAEACQAAABAAAgAB"
    "AAAABAUaaKwAAAAAAAA="
)
JS_BOT = (TINY_BOTS / "gale.js").read_text()
JS_KIT = edited(starter("js", "bot.yaml", "package.json"), "bot.js", "./windcity.js", "./kit")
TYPESCRIPT = {
    "src/bot.ts": 'import { seven } from "./rules";\nconst sure: number = seven;\n' + JS_BOT,
    "src/rules.ts": "export const seven: number = 7;",
    "tsconfig.json": '{"compilerOptions": {"outDir": "dist", "rootDir": "src"}, "include": ["src"]}',
    "package.json": '{"scripts": {"build": "tsc", "start": "node dist/bot.js"}}',
}


def projects(jar):
    """`jar` packs a dict of files."""
    twice = jar({"u/Twice.class": TWICE})
    return {
        "cmake": Project(
            "cmake",
            "src/main.c",
            {
                "CMakeLists.txt": CMAKE + "add_executable(${PROJECT_NAME} src/main.c src/kit/seven.c)\n"
                "target_include_directories(gale PRIVATE src)\ntarget_compile_definitions(gale PRIVATE N=7)\n"
                "add_executable(dump tools/dump.c)\n",
                "src/main.c": tiny("gale.c", '#include "kit/seven.h"', SEVEN),
                "src/kit/seven.h": "int seven(void);",
                "src/kit/seven.c": '#include "kit/seven.h"\nint seven(void) { return N; }',
                "tools/dump.c": "int main(void) { return 0; }",
                "build": {**CMAKES_PROBE, "gale": STALE_PROGRAM},
            },
        ),
        "makefile": Project(
            "make",
            "main.c",
            {
                "Makefile": "bin/gale:\n\t$(CC) -DN=7 -o $@ main.c\n",
                "main.c": tiny("gale.c", start="if (N != 7) return 1;"),
                "bin/gale": STALE_PROGRAM,
            },
        ),
        "include paths and C beside C++": Project(
            "c++",
            "src/main.cpp",
            {
                "src/main.cpp": tiny("gale.cpp", '#include <search.h>\n#include "kit/six.cpp"', SEVEN),
                "include/search.h": 'extern "C" int seven(void);',
                "src/kit/six.cpp": '#include "kit/time.h"\nint six() { return SIX; }',
                "src/kit/time.h": "#define SIX 6",
                "src/search.c": "int seven(void) { int new = 7; return new; }\n"
                "#ifdef DEBUG\nint main(void) { return seven(); }\n#endif",
                "cmake-build-debug": CMAKES_PROBE,
            },
        ),
        "the C++ starter and a second file": Project(
            "c++",
            "bot.yaml",
            edited(starter("cpp"), "bot.cpp", "int main() {", f"int seven();\nint main() {{ {SEVEN}")
            | {"more/seven.cpp": "int seven() { return 7; }"},
        ),
        "deep recursion": Project(
            "cc",
            "gale.c",
            {
                "gale.c": tiny(
                    "gale.c",
                    "int deep(int n) { volatile char f[200]; f[0] = 1; return n ? deep(n - 1) + f[0] : 0; }",
                    "if (deep(100000) < 0) return 1;",
                )
            },
        ),
        "the Java starter and a jar": Project(
            "javac", "bot.yaml", java_with("u.Twice.of(1);", starter("java")) | {"libs/twice.jar": twice}
        ),
        "a Java helper with a main": Project(
            "javac",
            "Bot.java",
            java_with("Util.twice(1);", starter("java", "bot.yaml")) | {"Util.java": HELPER_MAIN},
        ),
        "maven": Project(
            "javac",
            "src/main/java/gale/Gale.java",
            {
                "pom.xml": "<project/>",
                "src/main/java/gale/Gale.java": tiny(
                    "Gale.java",
                    "package gale;",
                    'u.Twice.of(Gale.class.getResourceAsStream("/weights.txt").read());',
                ),
                "src/main/resources/weights.txt": "7",
                "src/test/java/gale/GaleTest.java": "import org.junit.Test;",
                "lib/twice.jar": twice,
                "target/classes/gale/Gale.class": "stale",
            },
        ),
        "eslint and an index.js": Project(
            "node",
            "bot.js",
            {"bot.js": JS_KIT["bot.js"], "kit/index.js": JS_KIT["windcity.js"], "eslint.config.js": "0"},
        ),
        "package.json's main": Project(
            "node",
            "lib/second.js",
            {
                "package.json": '{"main": "lib/second"}',
                "lib/second.js": JS_BOT,
                "first.js": JS_BOT + "fail()",
            },
        ),
        "typescript": Project("tsc", "src/bot.ts", TYPESCRIPT),
        "compiled typescript": Project("node", "dist/bot.js", TYPESCRIPT | {"dist/bot.js": JS_BOT}),
        "go with a tool beside it": Project(
            "go", "bot.go", starter("go", "bot.yaml", "go.mod") | {"dump.go": "package main\nfunc main() {}"}
        ),
    }
