"""Feeds the lesson reader damaged lessons: `python -m tests.lessons.fuzz RUNS SEED`.

Each must be read, or refused with a SceneError. The process caps its own time and memory.
"""

import random
import resource
import sys

from ui.files.lessons import FOLDER, read_lesson
from ui.scene.points import SceneError

MOST_MEMORY = 2**30
PIECES = [
    *(bytes([byte]) for byte in b"\"'$[]{}=&?,.-#%\\\n\x00\xff9"),
    *b"nan inf 1e999 true 1979-05-27 ${ &step= &n= &points= &data=tab &v=2 &start= &k=".split(),
    b"9" * 400,
    b"[" * 2000,
]
VALUES = [
    *b'"" 1 nan [] [[]] {} [{}] [1,2] ["a","a"] [[1,2,0]] [[1e308,-1e308,0]] [[0,0,0.5]] 07:32:00'.split(),
    b"[[%b,0,0]]" % (b"9" * 400),
]


def damaged(content, luck):
    for _ in range(luck.randint(1, 3)):
        at = luck.randrange(len(content) + 1)
        match luck.randrange(4):
            case 0:
                content = content[:at] + content[at + luck.randint(1, 30) :]
            case 1:
                content = content[:at] + luck.choice(PIECES) + content[at:]
            case 2:
                content = content.replace(b'"\n\npredict', luck.choice(PIECES) * 2 + b'"\n\npredict')
            case 3:
                field = luck.choice([b"title", b"link", b"choices", b"answer", b"points"])
                lines = [line for line in content.split(b"\n") if not line.startswith(field)]
                content = b"\n".join([field + b" = " + luck.choice(VALUES), *lines])
    return content


def main(runs, seed):
    resource.setrlimit(resource.RLIMIT_CPU, (30 + runs // 200,) * 2)
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY,) * 2)
    luck = random.Random(seed)
    originals = [path.read_bytes() for path in sorted(FOLDER.glob("*.toml"))]
    refused = 0
    for _ in range(runs):
        content = damaged(luck.choice(originals), luck)
        try:
            read_lesson("fuzzed", content)
        except SceneError:
            refused += 1
        except Exception as error:
            error.add_note(repr(content))
            raise
    print(runs - refused, "read,", refused, "refused")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
