"""The programs in `programs/`, and the mutations that introduce mistakes into them.

A program's first line is its expected description. A comment such as `# wrong_sign: += -> -=` names a mistake
and the replacement that introduces it on that line. Several mutations are separated by `|`, and the suffix
`@ 28` also accepts a report of the mistake on line 28.
"""

import re
from pathlib import Path
from typing import NamedTuple

PROGRAMS = {
    path.stem: path.read_text("utf-8") for path in sorted((Path(__file__).parent / "programs").glob("*.py"))
}
MUTATION_PATTERN = re.compile(r"(\w+): (.+?) ->\s?(.*?)(?: @ (\d+))?")


class Mutation(NamedTuple):
    program: str
    name: str
    line: int
    old: str
    new: str
    accepted_lines: set[int]

    def __str__(self):
        return f"{self.program}-{self.line}-{self.name}"


def parse_mutations(program):
    for line, text in enumerate(PROGRAMS[program].splitlines(), 1):
        for annotation in text.partition("  # ")[2].split(" | "):
            if match := MUTATION_PATTERN.fullmatch(annotation):
                name, old, new, other_line = match.groups()
                yield Mutation(program, name, line, old, new, {line, int(other_line or line)})


def apply_mutations(*mutations):
    lines = [line.partition("  # ")[0] for line in PROGRAMS[mutations[0].program].splitlines()]
    for mutation in mutations:
        assert mutation.old in lines[mutation.line - 1]
        lines[mutation.line - 1] = lines[mutation.line - 1].replace(mutation.old, mutation.new, 1)
    return "\n".join(lines)


MUTATIONS = [mutation for program in PROGRAMS for mutation in parse_mutations(program)]
