import random

from agent_profile.onec.index.masking import mask
from agent_profile.onec.syntax.bsl.lexer import Lines, tokenize

PIECES = ["А", "Б(", ")", ";", " ", "\n", "\r\n", '"', '""', '"В г"', "|", "\n|", "//", "/", "// Д(", "\n// Е\n"]


def names_outside_strings(text):
    tokens, lines = tokenize(text), Lines(text)
    return [
        (word.lower(), lines.line(start))
        for word, start in zip(tokens.texts, tokens.starts, strict=True)
        if word.isidentifier()
    ]


def test_the_names_that_are_left_are_those_the_lexer_sees_and_on_their_lines():
    chance = random.Random(1)
    for _ in range(2000):
        text = " ".join(chance.choices(PIECES, k=chance.randrange(16)))
        assert names_outside_strings(mask(text).code) == names_outside_strings(text), text


def test_a_comment_after_the_last_line_of_a_string_goes():
    assert mask('А = "один\n|два"; // Б("x")\nВ();').code == 'а = ""\n; \nв();'
