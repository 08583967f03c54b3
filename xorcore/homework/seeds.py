"""The seed of a homework set, and the values that are derived from it.

An integer seed can be found from one sheet by exhaustive search. A private seed is 128 random bits in
hexadecimal, and is used only through SHA-256, so one student's sheet says nothing about another's.
"""

import os
import re
from hashlib import sha256
from unicodedata import normalize

from ..errors import InputError
from ..experiment import SETTINGS
from ..formatting import quote_text

Seed = int | str

PRIVATE_SEED_BYTES = 16
PRIVATE_SEED = re.compile(rf"(?:\w+-\w+\s+)?([0-9a-f]{{{2 * PRIVATE_SEED_BYTES}}})")
LARGE_PRIME = 2**63 - 25
# Consonants only, so that an identifier is never a word, and a spreadsheet never converts it to a number.
SET_ID_ALPHABET = "BCDFGHJKLMNPQRSTVWXZ"

SEED_FILE = "private-seeds.txt"
SEED_FILE_HEADER = "# Keep this file private. Each line is a homework set's identifier and its seed.\n"


def generate_seed() -> str:
    return os.urandom(PRIVATE_SEED_BYTES).hex()


def parse_seed(text: str) -> Seed:
    """Return an integer seed, or a private seed, which may follow its set's identifier as in SEED_FILE."""
    if private_seed := PRIVATE_SEED.fullmatch(text.strip().lower()):
        return private_seed[1]
    try:
        number: int | None = SETTINGS["seed"].parse(text)
    except InputError:
        raise InputError(
            f"The seed cannot be {quote_text(text)}. It must be the {2 * PRIVATE_SEED_BYTES} characters "
            f"of a seed in {SEED_FILE}, or a whole number of up to 12 digits."
        ) from None
    return SETTINGS["seed"].default if number is None else number


def warn_if_guessable(seed: Seed) -> list[str]:
    """Return the warning for an integer seed, or no message for a private seed."""
    warning = f"The seed {seed} can be guessed, so anyone can generate these keys."
    return [warning] if isinstance(seed, int) else []


def derive_student_seed(seed: Seed, student: str) -> int:
    """Return the 63-bit seed of the student's candidate sheets. Changing this changes stored sets."""
    message = normalize("NFC", f"{seed} {student}").encode(errors="replace")
    return int.from_bytes(message if isinstance(seed, int) else sha256(message).digest()) % LARGE_PRIME


def derive_set_id(seed: Seed, settings: str) -> str:
    """Return an identifier such as "KXT-PRM": a 26-bit hash of `seed` and the serialised `settings`."""
    digest = sha256(f"set\n{seed}\n{settings}".encode(errors="replace")).digest()
    letters = "".join(SET_ID_ALPHABET[byte % len(SET_ID_ALPHABET)] for byte in digest[:6])
    return f"{letters[:3]}-{letters[3:]}"


def format_seed_line(set_id: str, seed: Seed) -> str:
    return f"{set_id} {seed}\n"
